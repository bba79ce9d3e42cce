import type { GitObject, TreeChange } from "@handrail/git-runner";
import type { Began, Entry, Fact, Seen, Sighting } from "../entry.js";
import type { AgentRecord } from "./released.js";

/** By commit: what it holds at the paths that matter. */
export type Trees = Map<string, Map<string, TreeChange>>;

/** Gathers the entries of an import, and numbers them and their turns. */
export class Writer {
  readonly entries: Entry[] = [];
  /** Each file's last sighting. */
  readonly files = new Map<string, Sighting>();
  readonly #turns = new Map<string, number>();
  #turnCount = 0;

  constructor(private readonly trees: Trees) {}

  /** Uses up a turn's number. */
  nextTurn(): number {
    return ++this.#turnCount;
  }

  /** What a commit holds at a path. */
  inCommit(commit: string | null | undefined, path: string): GitObject | null {
    return this.trees.get(commit ?? "")?.get(path)?.after ?? null;
  }

  /** Adds one entry. */
  add<Kind extends Fact>(at: number, fact: Kind): Entry<Kind> {
    const entry = { ...fact, seq: this.entries.length + 1, at };
    this.entries.push(entry as Entry);
    return entry;
  }

  /** Adds a look. */
  see(at: number, files: Seen["files"], more: Partial<Seen> = {}): void {
    this.add(at, { type: "seen", files, ...more });
    for (const [path, sighting] of files) this.files.set(path, sighting);
  }

  /** Adds an undo, and the look that shows it done. */
  revert(at: number, turns: number[], agent: string, after: Seen["files"]): void {
    this.add(at, {
      type: "reverted",
      turns,
      selection: { agents: [agent] },
      files: after.map(([path, { disk }]) => [path, disk]),
      staged: [],
    });
    this.see(at, after);
  }

  /** Edits that can no longer be undone get the turn 0, which is in no history. */
  turnOf(at: number, agent: string, unit: number | string | undefined): number {
    const key = `${unit} ${agent}`;
    if (unit !== undefined && !this.#turns.has(key)) {
      this.#turns.set(key, this.nextTurn());
      this.add(at, { type: "turn", turn: this.#turnCount, agent, isImplied: true });
    }
    return this.#turns.get(key) ?? 0;
  }

  /** Opens a step of a record's. */
  begin(
    at: number,
    { id: agent, prefix }: Pick<AgentRecord, "id" | "prefix">,
    unit: number | string | undefined,
    more: Partial<Began> & Pick<Began, "scope">,
  ): Entry<Began> {
    const turn = this.turnOf(at, agent, unit);
    const step = `imported-${this.entries.length}`;
    const unknown = { locks: [], opener: { pid: 1, host: "" }, clock: 0 };
    return this.add<Began>(at, {
      type: "began",
      step,
      agent,
      turn,
      prefix,
      writes: "all",
      asksGit: true,
      ...unknown,
      ...more,
    });
  }
}
