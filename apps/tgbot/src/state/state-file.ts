import { readFile } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import { acquireLock, type Lock, LockHeldError, writeFileAtomic } from "@handrail/durable-file";
import { type ChatRecord, emptyState, type Job, parseState, type State } from "./format.js";

/**
 * The bot's state, changed in memory and saved whole. It holds only unfinished work, so it stays small, and
 * changes made in one tick, such as ending a job and queueing its answer, reach the disk together.
 */
export class StateFile {
  #writing: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;

  private constructor(
    private readonly path: string,
    private readonly lock: Lock,
    readonly data: State,
  ) {}

  /** Locks the file until {@link close}, and reads it if it exists. */
  static async open(path: string): Promise<StateFile> {
    const lock = await acquireLock(path, { timeoutMs: 0 }).catch((error: unknown) => {
      if (!(error instanceof LockHeldError)) throw error;
      throw new Error(
        `This bot is already running, as process ${error.owner?.pid ?? "unknown"}. Stop that one first.`,
      );
    });
    const text = await unlessMissing(readFile(path, "utf8"));
    return new StateFile(path, lock, text === undefined ? emptyState() : parseState(text, path));
  }

  /** The record of a chat or topic, made on first use. */
  chat(place: string): ChatRecord {
    this.data.chats[place] ??= {};
    return this.data.chats[place];
  }

  /** Forgets a job that is done with. */
  removeJob(job: Job): void {
    this.data.jobs = this.data.jobs.filter((other) => other !== job);
  }

  /** Resolves once all changes so far are on disk. Callers that come during one write share the next. */
  save(): Promise<void> {
    this.#next ??= this.#writing.then(() => {
      this.#next = undefined;
      this.#writing = this.#write();
      return this.#writing;
    });
    return this.#next;
  }

  /** Saves, and lets another process have the file. */
  async close(): Promise<void> {
    await this.save();
    await this.lock.release();
  }

  async #write(): Promise<void> {
    await writeFileAtomic(this.path, `${JSON.stringify(this.data)}\n`, { mode: 0o600 }).catch(
      (cause: Error) => {
        throw new Error(`Cannot save ${this.path} (${cause.message}). Put that right and start again.`, {
          cause,
        });
      },
    );
  }
}
