import { replay } from "../../src/attribute/replay.js";
import type { FileLog } from "../../src/attribute/timeline/events.js";
import { findExchanges, joinRenamed } from "../../src/attribute/timeline/renames.js";
import { readTimeline } from "../../src/attribute/timeline/timeline.js";
import { takeBack } from "../../src/attribute/undo/take-back.js";
import type { Content } from "../../src/attribute/weave/content.js";
import type { Weave } from "../../src/attribute/weave/weave.js";
import { objectId } from "../../src/checkout/objects.js";
import type { Chosen, Entry, Fact, Seen, Sighting } from "../../src/log/entry.js";
import { NO_FILE, type Version } from "../../src/log/version.js";
import { planShare } from "../../src/plan/commit.js";
import { planStaged } from "../../src/plan/staged.js";

/** A file's name and text. */
export interface File {
  path: string;
  text: string;
}

interface Stashed {
  sha: string;
  head: File;
  disk: File;
  staged: string | undefined;
}

const MODE = "100644";

/** A checkout of one file that exists only in memory. It writes the log that a real one would, and plans from that. */
export class Pretend {
  disk: File;
  head: File;
  /** The index's text, if it is not HEAD's. */
  staged: string | undefined;
  #stash: Stashed | undefined;
  #lastStash: Stashed | undefined;
  readonly #entries: Entry[] = [];
  readonly #contents = new Map<string, Buffer>();
  readonly #paths = new Set<string>();
  readonly #agents = new Map<number, string>();
  #lastHead: File;

  constructor(text: string, path = "f.js") {
    this.disk = this.head = this.#lastHead = { path, text };
    this.look();
  }

  /** Logs the file as it is now. */
  look(): void {
    this.#add(this.#seen());
    [this.#lastHead, this.#lastStash] = [this.head, this.#stash];
  }

  get isStashed(): boolean {
    return this.#stash !== undefined;
  }

  /** `git stash`, or else `git stash pop --index`. Nothing may change in between. */
  stashOrPop(): void {
    const { disk, head, staged } = this;
    if (this.#stash) [{ disk: this.disk, staged: this.staged }, this.#stash] = [this.#stash, undefined];
    else {
      this.#stash = { sha: `stash ${this.#entries.length} ${this.#put(disk.text)}`, head, disk, staged };
      [this.disk, this.staged] = [head, undefined];
    }
  }

  /** One turn of one step. Gives the turn's number. */
  step(agent: string, next: Partial<File>): number {
    const turn = this.#agents.size + 1;
    this.#agents.set(turn, agent);
    this.look();
    this.#add({ type: "turn", turn, agent });
    const [step, opener] = [String(turn), { pid: 1, host: "" }];
    this.#add({
      type: "began",
      step,
      agent,
      turn,
      opener,
      prefix: ".",
      writes: "all",
      scope: ["."],
      asksGit: true,
      locks: [],
      clock: 0,
    });
    this.disk = { ...this.disk, ...next };
    this.look();
    this.#add({ type: "ended", step });
    return turn;
  }

  /** What a commit of the selection would hold. */
  async planCommit(selection: Chosen): Promise<File | "conflict"> {
    const { commit, clashes } = planShare((await this.#weave()).weave, selection);
    return clashes.length > 0 ? "conflict" : this.#fileOf(commit, this.head);
  }

  /** What the index would hold after that commit. */
  async planIndex(selection: Chosen): Promise<string | "conflict"> {
    const { weave } = await this.#weave();
    const bytes = Buffer.from(this.staged ?? this.head.text);
    const staged = { content: { mode: MODE, id: objectId(bytes), bytes }, isAgents: false };
    return planStaged(weave, planShare(weave, selection), staged, selection)?.bytes?.toString() ?? "conflict";
  }

  /** Undoes a turn, or redoes it if `undo` is the entry of its undo. Gives its own entry. */
  async revert(turn: number, undo?: number): Promise<number | "conflict"> {
    this.look();
    const { weave, file } = await this.#weave();
    const authors = [
      {
        kind: "agent" as const,
        claims: [{ agent: this.#agents.get(turn) ?? "", turn }],
        seq: 0,
        at: 0,
        undo: 0,
      },
    ];
    const undos = undo === undefined ? undefined : [undo];
    if (takeBack(weave, file.paths, { selection: {}, authors, undos }).clashes.length > 0) return "conflict";
    this.disk = this.#fileOf(weave.onDisk, this.disk);
    const files = [...this.#paths].map((path): [string, Version] => [path, this.#versionAt(path, this.disk)]);
    this.#add({ type: "reverted", turns: [turn], selection: {}, undos, files, staged: [] });
    this.look();
    return this.#entries.length - 1;
  }

  #seen(): Seen {
    for (const { path } of [this.disk, this.head]) this.#paths.add(path);
    const [stash, popped] = [this.#stash, this.#stash === this.#lastStash ? undefined : this.#lastStash];
    const files = [...this.#paths].map((path): Seen["files"][number] => {
      const blobIn = (file: File) => (file.path === path ? { mode: MODE, id: this.#put(file.text) } : null);
      const sighting: Sighting = {
        disk: this.#versionAt(path, this.disk),
        head: blobIn(this.head),
        index: blobIn({ ...this.head, text: this.staged ?? this.head.text }),
        was: blobIn(this.#lastHead),
        stashed: popped && [
          { stash: popped.sha, base: blobIn(popped.head), object: blobIn(popped.disk), applied: "yes" },
        ],
      };
      return [path, sighting];
    });
    const stashes = stash ? [{ sha: stash.sha, parents: [], message: "" }] : [];
    return { type: "seen", head: this.#put(JSON.stringify(this.head)), files, stashes };
  }

  /** A question logs nothing. */
  async #weave(): Promise<{ weave: Weave; file: FileLog }> {
    const timeline = readTimeline([
      ...this.#entries,
      { ...this.#seen(), seq: this.#entries.length + 1, at: 0 },
    ]);
    const own = timeline.files.get(this.disk.path) as FileLog;
    const read = (version: Version): Buffer | undefined =>
      "id" in version ? this.#contents.get(version.id) : undefined;
    const joined = await joinRenamed(findExchanges(timeline, [own]), async (_, version) => read(version));
    const file = joined.get(own.path) ?? own;
    const weave = await replay(file, async (version) =>
      "id" in version ? { mode: MODE, id: version.id, bytes: read(version), path: version.path } : null,
    );
    return { weave, file };
  }

  #fileOf(content: Content | null, otherwise: File): File {
    return { path: content?.path ?? otherwise.path, text: String(content?.bytes) };
  }

  #versionAt(path: string, file: File): Version {
    return file.path === path
      ? { kind: "stored", id: this.#put(file.text), mode: MODE, permissions: 0o644 }
      : NO_FILE;
  }

  #put(text: string): string {
    const bytes = Buffer.from(text);
    const id = objectId(bytes);
    this.#contents.set(id, bytes);
    return id;
  }

  #add(fact: Fact): void {
    this.#entries.push({ ...fact, seq: this.#entries.length + 1, at: 0 });
  }
}
