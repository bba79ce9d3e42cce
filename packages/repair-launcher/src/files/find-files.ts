import { readdir, stat } from "node:fs/promises";
import { sep } from "node:path";
import type { Patterns } from "./patterns.js";
import { ifOutOfReach } from "./read.js";

/** A file's path as it is reported, and as the bytes that open it, since a name need not be UTF-8. */
export interface Place {
  path: string;
  bytes: Buffer;
}

/** Where to search, and for what. */
export interface Search {
  cwd: string;
  patterns: Patterns;
  /** Whether to leave out a file or folder that the patterns select. */
  skips(path: string): boolean;
}

/** Lists the files that the patterns select, whole or in part. */
export async function findFiles({ cwd, patterns, skips }: Search, signal: AbortSignal): Promise<Place[]> {
  const files: Place[] = [];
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
        if (patterns.mayHold(path) && !skips(path)) folders.push({ ...place, linked: folder.linked });
        continue;
      }
      if (patterns.select(path).length > 0 && !skips(path)) files.push(place);
      // One link on a path is followed and no second, so there can be no circle.
      if (!entry.isSymbolicLink() || folder.linked || !patterns.leadsThrough(path)) continue;
      if ((await stat(place.bytes).catch(ifOutOfReach))?.isDirectory())
        folders.push({ ...place, linked: true });
    }
  }
  return files;
}
