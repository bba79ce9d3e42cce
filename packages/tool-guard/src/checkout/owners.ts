import { resolve } from "node:path";
import { isInside } from "@handrail/basics";
import { type FileStatus, GitCommitGuard, type StashEntry } from "@handrail/commit-guard";
import type { CallOptions } from "../types.js";

/** Where a file holds work that is not surely an agent's. */
interface Stake {
  onDisk: boolean;
  inIndex: boolean;
  /** Some of that work is unclaimed, or only presumed to be an agent's. */
  doubtful: boolean;
}

/** One agent's view of a checkout: the record of a folder of it. */
interface View {
  folder: string;
  guard: GitCommitGuard;
}

function stakeOf(file: FileStatus | undefined): Stake {
  if (!file) return { onDisk: true, inIndex: true, doubtful: false };
  const presumed = file.owners.some((share) => share.presumed);
  // What a stopped merge has brought is safe in its commit, and the merge cannot end without it.
  if (file.brought) return { onDisk: presumed, inIndex: presumed, doubtful: presumed };
  return {
    onDisk: presumed || file.owners.some(({ owner }) => owner !== "agent"),
    inIndex: presumed || file.staged.some((owner) => owner !== "agent"),
    doubtful: presumed || file.owners.some(({ owner }) => owner === "unclaimed"),
  };
}

/** Whose work a checkout holds, by commit-guard's log. */
export class Owners {
  readonly #whole: View;
  readonly #nearest: View;
  readonly #options: CallOptions;
  readonly #statuses = new Map<View, Promise<Map<string, FileStatus>>>();

  /** `workspace` is given for the agent's own checkout, whose log may be kept in a place of the caller's choice. */
  constructor(root: string, id: string, workspace: View | undefined, options: CallOptions) {
    this.#whole = { folder: root, guard: new GitCommitGuard(root, { id }) };
    this.#nearest = workspace ?? this.#whole;
    this.#options = options;
  }

  /** What is at stake in a dirty file. One that the log cannot speak for is the person's. */
  async stakeIn(path: string): Promise<Stake> {
    const view = isInside(this.#nearest.folder, path) ? this.#nearest : this.#whole;
    const status = this.#statuses.get(view) ?? this.#read(view);
    this.#statuses.set(view, status);
    return stakeOf((await status).get(path));
  }

  async areAgentsCommits(revisions: readonly string[]): Promise<boolean> {
    for (const revision of revisions)
      if (!(await this.#nearest.guard.isAgentsCommit(revision, this.#options))) return false;
    return true;
  }

  stashes(): Promise<StashEntry[]> {
    return this.#nearest.guard.stashes(this.#options);
  }

  async #read({ folder, guard }: View): Promise<Map<string, FileStatus>> {
    return new Map((await guard.status(this.#options)).map((file) => [resolve(folder, file.path), file]));
  }
}
