import type { BigIntStats } from "node:fs";
import { readdir } from "node:fs/promises";
import { type FilePath, inspect, locate, parentsOf, toKey } from "../files/path.js";
import { readInspected } from "../files/read.js";
import { type FileState, sameState } from "../files/state.js";
import { findTwins } from "../files/twins.js";

/** One path to change. `before` is what the caller read there. */
export interface FileChange<Path extends FilePath = FilePath> {
  path: Path;
  before: FileState;
  after: FileState;
}

/** A change that is still to be made, with what was at its path when it was checked. */
export interface Step<Path extends FilePath = FilePath> {
  path: Path;
  key: string;
  after: FileState;
  found: BigIntStats | undefined;
  /** Another spelling of the path, under which the disk stores a file now. */
  twin: string | undefined;
}

/** Checks the changes against the disk. The steps come with deletions first, since those make room. */
export async function planWrite<Path extends FilePath>(
  root: string,
  changes: readonly FileChange<Path>[],
): Promise<{ steps: Step<Path>[]; conflicts: Path[] }> {
  const keys = changes.map(({ path }) => toKey(path));
  if (new Set(keys).size < keys.length) throw new RangeError("changes must name each path once.");
  const twins = await findTwins(root, keys);
  const deletions: Step<Path>[] = [];
  const writes: Step<Path>[] = [];
  const conflicts: Path[] = [];
  for (const { path, before, after } of changes) {
    const key = toKey(path);
    const twin = twins.get(key);
    const found = twin === undefined ? await inspect(root, key) : undefined;
    const current = await readInspected(locate(root, key), found);
    // A write that was killed half way is finished by asking for it again.
    if (sameState(current, after)) continue;
    if (!sameState(current, before)) conflicts.push(path);
    else (after.kind === "absent" ? deletions : writes).push({ path, key, after, found, twin });
  }
  const deleted = new Set(deletions.map(({ key }) => key));
  const written = new Set(writes.map(({ key }) => key));
  for (const step of writes) {
    const isBelowFile = parentsOf(step.key).some((parent) => written.has(parent));
    if (isBelowFile || !(await hasRoom(root, step, deleted))) conflicts.push(step.path);
  }
  return { steps: [...deletions, ...writes], conflicts };
}

async function hasRoom(root: string, { key, found, twin }: Step, deleted: Set<string>): Promise<boolean> {
  if (twin !== undefined) return deleted.has(twin);
  if (found?.isDirectory()) return holdsOnly(root, key, deleted);
  if (found) return found.isFile() || found.isSymbolicLink();
  for (const parent of parentsOf(key)) {
    const stats = await inspect(root, parent);
    if (!stats?.isDirectory()) return !stats || deleted.has(parent);
  }
  return true;
}

async function holdsOnly(root: string, folder: string, deleted: Set<string>): Promise<boolean> {
  for (const name of await readdir(locate(root, folder), "latin1")) {
    const key = `${folder}/${name}`;
    if (deleted.has(key)) continue;
    if (!(await inspect(root, key))?.isDirectory() || !(await holdsOnly(root, key, deleted))) return false;
  }
  return true;
}
