import type { BigIntStats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { type FilePath, inspect, locate, toKey } from "./path.js";
import { ABSENT, type FileState } from "./state.js";

/** The state of `path` below `root`. As in git, a path behind a symlinked folder is absent. */
export async function readState(root: string, path: FilePath): Promise<FileState> {
  const key = toKey(path);
  return readInspected(locate(root, key), await inspect(root, key));
}

/** The state of a location that was just inspected. */
export async function readInspected(location: Buffer, stats: BigIntStats | undefined): Promise<FileState> {
  if (stats?.isSymbolicLink()) return { kind: "symlink", target: await readlink(location, "buffer") };
  if (!stats?.isFile()) return ABSENT;
  return { kind: "file", content: await readFile(location), executable: (stats.mode & 0o100n) !== 0n };
}
