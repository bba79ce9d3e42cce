import type { Stats } from "node:fs";
import { lstat, readlink, stat } from "node:fs/promises";
import { findFiles, type Place, type Search } from "./find-files.js";
import { ifOutOfReach } from "./read.js";

const FILES_AT_ONCE = 32;
// The coarsest file clocks tick every 2 s. Within a tick, a file can change and keep its stamp.
const TICK_MS = 2000;

/** A file that is to be read. For a symlink, `link` is where it points and `stats` are those of its target. */
export interface FoundFile extends Place {
  link: string;
  stats: Stats;
}

/** Tells whether a file has been written since. */
interface Stamped {
  /** Differs after any write, also of the same content. It rests on the change time, which no program can set. */
  stamp: string;
  /** The stamp is old enough to vouch for the content. */
  settled: boolean;
}

/** What was read of some files at one moment, by path. */
export type Snapshot<T> = Map<string, T & Stamped>;

/** Takes from a file what a snapshot is to hold. `undefined` leaves the file out. */
type Reader<T> = (file: FoundFile) => Promise<T | undefined>;

/** Reads the files that a search finds. One that has not been written since `earlier` is not read again. */
export async function takeSnapshot<T extends object>(
  search: Search,
  earlier: Snapshot<T>,
  read: Reader<T>,
  signal: AbortSignal,
): Promise<Snapshot<T>> {
  const snapshot: Snapshot<T> = new Map();
  const unread = search.patterns.isEmpty ? [] : await findFiles(search, signal);
  while (unread.length > 0) {
    signal.throwIfAborted();
    const reads = unread.splice(-FILES_AT_ONCE).map(async (place) => {
      const state = await readIfWritten(place, earlier.get(place.path), read).catch(ifOutOfReach);
      if (state) snapshot.set(place.path, state);
    });
    await Promise.all(reads);
  }
  return snapshot;
}

async function readIfWritten<T extends object>(
  place: Place,
  earlier: (T & Stamped) | undefined,
  read: Reader<T>,
): Promise<(T & Stamped) | undefined> {
  const own = await lstat(place.bytes);
  const link = own.isSymbolicLink() ? await readlink(place.bytes) : "";
  const stats = (link && (await stat(place.bytes).catch(ifOutOfReach))) || own;
  const stamp = [own.ctimeMs, stats.ino, stats.size, stats.ctimeMs].join();
  if (earlier?.settled && earlier.stamp === stamp) return earlier;

  const settled = Date.now() - Math.max(own.ctimeMs, stats.ctimeMs) > TICK_MS;
  const found = await read({ ...place, link, stats });
  return found && { ...found, stamp, settled };
}
