import { isMark } from "../platform/marks.js";
import type { ProcessInfo, Tree } from "../platform/types.js";

/** Decides which processes belong to a tree, and remembers what each look has taught about it. */
export class Members {
  readonly #tree: Tree;
  /** The start time of each member that has been seen, by id. */
  readonly #known = new Map<number, number>();
  readonly #sessions = new Set<number>();
  readonly #marks = new Set<string>();
  readonly #strangers = new Set<number>();

  constructor(tree: Tree) {
    this.#tree = tree;
    if (tree.mark) this.#marks.add(tree.mark);
    if (tree.pid && tree.ownsSession) this.#sessions.add(tree.pid);
  }

  /** How many members have been seen so far. */
  get count(): number {
    return this.#known.size;
  }

  has(pid: number): boolean {
    return this.#known.has(pid);
  }

  /** Whether a process id, or the negative id of a group, was last seen to be a stranger's. */
  isStrangers(target: number): boolean {
    return this.#strangers.has(Math.abs(target));
  }

  /** The members among `processes`, zombies included. `afterExit`: the child was gone before the look began. */
  pick(processes: readonly ProcessInfo[], afterExit: boolean): ProcessInfo[] {
    // An id is handed out again only when its session is empty, so a new holder means that ours is over.
    for (const { pid, started } of processes) {
      const isNewHolder = pid === this.#tree.pid ? afterExit : this.#known.get(pid) !== started;
      if (isNewHolder) this.#sessions.delete(pid);
    }
    const found = new Map<number, ProcessInfo>();
    // Each member can reveal others: its children, its session, the runs nested in it.
    for (let before = -1; found.size > before; ) {
      before = found.size;
      for (const info of processes) {
        if (found.has(info.pid) || !this.#belongs(info, found.get(info.parent))) continue;
        found.set(info.pid, info);
        this.#learnFrom(info);
      }
    }
    for (const { pid } of processes) if (!found.has(pid)) this.#strangers.add(pid);
    return [...found.values()];
  }

  /**
   * What to signal to reach `members`: the whole group where that is ours, since no fork can outrun that. A
   * zombie's group counts, because it may hold a child that is too short-lived to be seen.
   */
  targetsFor(members: readonly ProcessInfo[]): number[] {
    return members.flatMap(({ pid, group, session, alive }) => {
      if (this.#sessions.has(session)) return [-group];
      return alive ? [pid] : [];
    });
  }

  #belongs(info: ProcessInfo, parent: ProcessInfo | undefined): boolean {
    return (
      (info.pid === this.#tree.pid && this.#tree.exitedAt === undefined) ||
      this.#known.get(info.pid) === info.started ||
      (parent !== undefined && parent.started <= info.started) ||
      this.#sessions.has(info.session) ||
      this.#isMarked(info) ||
      info.tagged
    );
  }

  #isMarked({ marks }: ProcessInfo): boolean {
    return marks !== undefined && (this.#marks.has(marks.own) || this.#marks.has(marks.outer));
  }

  #learnFrom(member: ProcessInfo): void {
    this.#known.set(member.pid, member.started);
    this.#strangers.delete(member.pid);
    const marked = this.#isMarked(member);
    if (marked && member.marks && isMark(member.marks.own)) this.#marks.add(member.marks.own);
    // A tag alone does not make a session ours: somebody's server may run a job with our environment.
    if (member.pid === member.session || (marked && this.#tree.ownsSession))
      this.#sessions.add(member.session);
  }
}
