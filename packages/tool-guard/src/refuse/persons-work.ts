import { lstat } from "node:fs/promises";
import { resolve } from "node:path";
import { isInside, unlessMissing } from "@handrail/basics";
import type { Checkout, DirtyFile } from "../checkout/checkout.js";
import type { Owners } from "../checkout/owners.js";
import type { Surroundings } from "../checkout/surroundings.js";
import type { Harm } from "./harm.js";

/** A file with work that is not surely an agent's. `staged` and `unstaged` say where that work is. */
export interface Work extends DirtyFile {
  /** It is unclaimed, or only presumed to be the agent's. */
  doubtful: boolean;
}

/** commit-guard keeps no copy of a larger file. */
const MAX_KEPT_BYTES = 8 * 1024 * 1024;

/** Whether pathspecs may match a file that is not there for git to tell. */
function mayMatch(path: string, folder: string, pathspecs: readonly string[]): boolean {
  const matches = (pathspec: string): boolean =>
    /^:|[*?[]/.test(pathspec) || isInside(resolve(folder, pathspec), path);
  return pathspecs.length === 0 || pathspecs.some(matches);
}

/** The person's uncommitted work in a checkout, as a command would find it part of the way through. */
export class PersonsWork {
  readonly #brought: Work[] = [];
  readonly #setAside = new Set<string>();

  constructor(
    readonly checkout: Checkout,
    readonly owners: Owners,
    readonly around: Surroundings,
  ) {}

  /** The work in the files that pathspecs match. */
  async in(folder: string, pathspecs: readonly string[]): Promise<Work[]> {
    const dirty = await this.checkout.dirty(folder, pathspecs);
    const work = await this.#among(dirty.filter(({ path }) => !this.#setAside.has(path)));
    return [...work, ...this.#brought.filter(({ path }) => mayMatch(path, folder, pathspecs))];
  }

  /** The work in those of them that `assume-unchanged` hides. It is never staged or stashed, but can be discarded. */
  async hiddenIn(folder: string, pathspecs: readonly string[]): Promise<Work[]> {
    return this.#among(await this.checkout.hidden(folder, pathspecs));
  }

  /** The ignored files and folders that pathspecs match. Nobody knows who made them, so they count as the person's. */
  async ignoredIn(folder: string, pathspecs: readonly string[]): Promise<Work[]> {
    const paths = await this.checkout.ignored(folder, pathspecs);
    return paths.map((path) => ({ path, staged: false, unstaged: true, untracked: true, doubtful: false }));
  }

  /** Notes that the command copies work to a file, or takes it from the stash. */
  bring(file: Work): void {
    this.#brought.push(file);
  }

  /** Notes that the command is sure to stash these files. */
  setAside(files: readonly Work[]): void {
    for (const { path } of files) this.#setAside.add(path);
  }

  /** The harm of an operation that takes these files. */
  harm(type: "commit" | "discard" | "discard-for-good", operation: string, files: readonly Work[]): Harm {
    const paths = [...new Set(files.map(({ path }) => path))];
    return { type, operation, paths, doubtful: files.some(({ doubtful }) => doubtful) };
  }

  /** The harm of throwing these files' changes away, which depends on whether undo would have a copy. */
  async discard(operation: string, files: readonly Work[]): Promise<Harm | undefined> {
    if (files.length === 0) return undefined;
    const sizes = await Promise.all(
      files.map(async ({ path }) => (await unlessMissing(lstat(path)))?.size ?? 0),
    );
    const isKept =
      (await this.around.isOwn(this.checkout)) &&
      files.every(({ path }) => isInside(this.around.workspace, path)) &&
      sizes.every((size) => size <= MAX_KEPT_BYTES);
    return this.harm(isKept ? "discard" : "discard-for-good", operation, files);
  }

  async #among(files: readonly DirtyFile[]): Promise<Work[]> {
    const work: Work[] = [];
    for (const file of files) {
      const { onDisk, inIndex, doubtful } = await this.owners.stakeIn(file.path);
      const [staged, unstaged] = [file.staged && inIndex, file.unstaged && onDisk];
      if (staged || unstaged) work.push({ ...file, staged, unstaged, doubtful });
    }
    return work;
  }
}
