import type { BigIntStats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { type FilePath, inspect, locate, toKey } from "./path.js";
import { ABSENT, type FileState } from "./state.js";
import { findTwins } from "./twins.js";

/** The state of `path` below `root`. As in git, a path behind a symlinked folder is absent. */
export async function readState(root: string, path: FilePath): Promise<FileState> {
  const key = toKey(path);
  return readInspected(locate(root, key), await inspect(root, key));
}

/** The states of all the paths of one operation. Of several spellings of one file, only the stored one holds it. */
export async function readStates(root: string, paths: readonly FilePath[]): Promise<FileState[]> {
  const twins = await findTwins(root, paths.map(toKey));
  const states: FileState[] = [];
  for (const path of paths) states.push(twins.has(toKey(path)) ? ABSENT : await readState(root, path));
  return states;
}

/** The state of a location that was just inspected. */
export async function readInspected(location: FilePath, stats: BigIntStats | undefined): Promise<FileState> {
  if (stats?.isSymbolicLink()) return { kind: "symlink", target: await readlink(location, "buffer") };
  if (!stats?.isFile()) return ABSENT;
  return { kind: "file", content: await readFile(location), executable: (stats.mode & 0o100n) !== 0n };
}
