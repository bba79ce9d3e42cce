import { readdir, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import type { Patterns } from "./patterns.js";

const OUT_OF_REACH = new Set(["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM"]);

/** A file's path as it is reported, and as the bytes that open it, since a name need not be UTF-8. */
export interface Place {
  path: string;
  bytes: Buffer;
}

/** Where to search, and for what. */
export interface Search {
  cwd: string;
  patterns: Patterns;
  /** Folders of our own, by absolute path. */
  isOurs(folder: string): boolean;
}

/** For `catch`: what is out of reach counts as absent, so putting a file out of reach shows as a change. */
export function ifOutOfReach(error: NodeJS.ErrnoException): undefined {
  if (!OUT_OF_REACH.has(error.code ?? "")) throw error;
  return undefined;
}

/** Lists all but the folders in the parts of the workspace that a pattern can reach. */
export async function* findFiles(
  { cwd, patterns, isOurs }: Search,
  signal: AbortSignal,
): AsyncGenerator<Place> {
  const folders = [{ path: "", bytes: Buffer.from(cwd), linked: false }];
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    signal.throwIfAborted();
    const entries = await readdir(folder.bytes, { withFileTypes: true, encoding: "buffer" }).catch(
      ifOutOfReach,
    );
    for (const entry of entries ?? []) {
      const path = folder.path === "" ? `${entry.name}` : `${folder.path}/${entry.name}`;
      const place = { path, bytes: Buffer.concat([folder.bytes, Buffer.from(sep), entry.name]) };
      if (entry.isDirectory()) {
        if (patterns.mayHold(path) && !isOurs(join(cwd, path)))
          folders.push({ ...place, linked: folder.linked });
        continue;
      }
      yield place;
      // One link on a path is followed and no second, so there can be no circle.
      if (!entry.isSymbolicLink() || folder.linked || !patterns.leadsThrough(path)) continue;
      if ((await stat(place.bytes).catch(ifOutOfReach))?.isDirectory())
        folders.push({ ...place, linked: true });
    }
  }
}
