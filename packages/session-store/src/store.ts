import { unlink } from "node:fs/promises";
import { join, resolve } from "node:path";
import { checkCallback, checkChoice, codeOf, exists, fault, unlessMissing } from "@handrail/basics";
import { checkText } from "./check-text.js";
import { messagesToJson, snapshotToJson } from "./format/json.js";
import { EXTENSION, SESSIONS_FOLDER, sessionLog } from "./format/records.js";
import { encodeSessionId } from "./format/session-id.js";
import { keepIgnored } from "./gitignore/keep-ignored.js";
import { listSessions } from "./read/list.js";
import { loadSession } from "./read/load.js";
import type { OnWarning, SessionInfo, SessionLease, Snapshot, SnapshotInput } from "./types.js";
import { isLeased, whileUnleased } from "./write/access.js";
import { openLease } from "./write/lease.js";
import { type Session, SessionWriter } from "./write/session-writer.js";

/** Options of {@link FileSnapshotStore}. */
export interface FileSnapshotStoreOptions {
  /** `true` (default): an entry in the worktree's `.gitignore`. `"self"`: a `.gitignore` inside the root. */
  autoGitignore?: boolean | "self";
  onWarning?: OnWarning;
}

/** Sessions in append-only files below `<rootDir>/sessions`. Messages and `meta` are any JSON values. */
export class FileSnapshotStore<Message = unknown, Meta = Record<string, unknown>> {
  /** The absolute path of the top-level directory. */
  readonly rootDir: string;
  /** The absolute path of the folder that holds the session files. */
  readonly sessionsDir: string;
  readonly #warn: OnWarning;
  readonly #prepare: () => Promise<void>;

  constructor(
    rootDir: string,
    { autoGitignore = true, onWarning = () => {} }: FileSnapshotStoreOptions = {},
  ) {
    checkText("rootDir", rootDir);
    checkChoice("autoGitignore", autoGitignore, [true, false, "self"]);
    checkCallback("onWarning", onWarning);
    this.rootDir = resolve(rootDir);
    this.sessionsDir = join(this.rootDir, SESSIONS_FOLDER);
    this.#prepare = keepIgnored(this.rootDir, autoGitignore, onWarning);
    this.#warn = onWarning;
  }

  /** Hides the root from git now. `open` and every write do so too; call it before you put other files there. */
  prepare(): Promise<void> {
    return this.#prepare();
  }

  /** Adds messages at the end of a session, and creates it if need be. They are on disk when this resolves. */
  async append(id: string, messages: readonly Message[]): Promise<void> {
    const json = messagesToJson(messages);
    await this.#writeOnce(id, (writer) => writer.append(json));
  }

  /** Makes a session equal to `snapshot`, writing only what differs from the stored one. */
  async save(id: string, snapshot: SnapshotInput<Message, Meta>): Promise<void> {
    const json = snapshotToJson(snapshot);
    await this.#writeOnce(id, (writer) => writer.save(json));
  }

  /** Reads a session, or gives `null` if there is none. Never waits for a writer. */
  async load(id: string): Promise<Snapshot<Message, Meta> | null> {
    return (await loadSession(this.#session(id))) as Snapshot<Message, Meta> | null;
  }

  /** Takes the writer's lease. Until it is closed or this process ends, other writers get `SESSION_BUSY`. */
  async open(id: string): Promise<SessionLease<Message, Meta>> {
    return openLease(this.#session(id));
  }

  /** Whether a writer, in this process or another, holds the session's lease now. */
  async isLeased(id: string): Promise<boolean> {
    return isLeased(this.#session(id));
  }

  /** All sessions, the last changed first. Reads only the two ends of each file. */
  async list(): Promise<SessionInfo<Meta>[]> {
    return (await listSessions(this.sessionsDir, this.#warn)) as SessionInfo<Meta>[];
  }

  /** Copies a session, leased or not, to an id that is not in use. All or nothing. */
  async fork(id: string, newId: string): Promise<void> {
    checkText("newId", newId);
    const source = await this.load(id);
    if (!source)
      throw fault("SESSION_NOT_FOUND", `${this.sessionsDir} has no session ${JSON.stringify(id)}.`);
    const records = source.messages.map((message) => ({ message }));
    const copy = this.#session(newId);
    await copy.prepare();
    try {
      await whileUnleased(copy, () => copy.log.create([...records, { checkpoint: true, meta: source.meta }]));
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      throw fault(
        "SESSION_EXISTS",
        `Session ${JSON.stringify(newId)} exists already. Choose another id.`,
        error,
      );
    }
  }

  /** Removes a session, and says whether there was one. */
  async delete(id: string): Promise<boolean> {
    const session = this.#session(id);
    if (!(await exists(this.sessionsDir))) return false;
    return whileUnleased(session, async () => {
      // Refuses a newer or foreign file.
      const header = await session.log.readHeader();
      await unlessMissing(unlink(session.log.path));
      return header !== null;
    });
  }

  #session(id: string): Session {
    const log = sessionLog(join(this.sessionsDir, encodeSessionId(id) + EXTENSION), id);
    return { id, log, warn: this.#warn, prepare: this.#prepare };
  }

  async #writeOnce(id: string, write: (writer: SessionWriter) => Promise<void>): Promise<void> {
    const session = this.#session(id);
    const writer = new SessionWriter(session);
    await whileUnleased(session, () => write(writer).finally(() => writer.close()));
  }
}
