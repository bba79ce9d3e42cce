import type { BigIntStats } from "node:fs";
import { readlink } from "node:fs/promises";
import { hasCode, ifPresent, inspect, readBytes } from "../checkout/files.js";
import { onDisk } from "../checkout/paths.js";
import type { Ledger } from "../state/ledger.js";
import type { Cache } from "./cache.js";
import { MODE, NO_FILE, type Version } from "./version.js";

/** What one snapshot may store in all, as a multiple of the limit for one file. */
const FILES_PER_BUDGET = 32;
const MIN_BUDGET_BYTES = 256 * 1024 * 1024;
/** The coarsest clock of a file system in use: FAT's. */
const COARSE_TICK_MS = 2000;

/** Reads working files at one moment and stores their content. */
export class Reader {
  /** The versions that a later reader may trust while their stat data stay the same. */
  readonly found: Cache = new Map();
  readonly #folders = new Map<string, Promise<boolean>>();
  #budget: number;

  constructor(
    private readonly ledger: Ledger,
    private readonly maxFileBytes: number,
    private readonly cache?: { entries: Cache; clock: number },
  ) {
    this.#budget = Math.max(MIN_BUDGET_BYTES, maxFileBytes * FILES_PER_BUDGET);
  }

  /** What is at a path. As in git, nothing is behind a symlinked folder. */
  async inspect(path: string): Promise<BigIntStats | undefined> {
    const slash = path.lastIndexOf("/");
    if (slash > 0 && !(await this.#isFolder(path.slice(0, slash)))) return undefined;
    return inspect(onDisk(this.ledger.checkout.root, path)).catch((error: unknown) => {
      // Git does not see into a closed folder either.
      if (hasCode(error, "EACCES")) return undefined;
      throw error;
    });
  }

  /** The version at a path. A folder is absent: only the files in it count. */
  async read(path: string, maxBytes = this.maxFileBytes): Promise<Version> {
    const stats = await this.inspect(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return NO_FILE;
    const size = Number(stats.size);
    const mode = modeOf(stats);
    const stamp = stampOf(stats);
    const stat = `${stamp}:${stats.ctimeNs}:${stats.mode}`;
    const cached = this.cache?.entries.get(path);
    if (cached?.stat === stat) {
      this.#budget -= size;
      this.found.set(path, cached);
      return cached.version;
    }
    if (stats.isFile() && size > Math.min(maxBytes, Math.max(0, this.#budget)))
      return { kind: "unread", mode, size, stamp };
    this.#budget -= size;
    const location = onDisk(this.ledger.checkout.root, path);
    let content: Buffer | undefined;
    try {
      content = await (stats.isFile() ? readBytes(location) : ifPresent(readlink(location, "buffer")));
    } catch (error) {
      if (hasCode(error, "EACCES", "EPERM")) return { kind: "unread", mode, size, stamp };
      throw error;
    }
    if (!content) return NO_FILE;
    const id = await this.ledger.store.put(content);
    const version: Version = { kind: "stored", id, mode, permissions: Number(stats.mode) & 0o777 };
    if (this.cache && isBefore(stats.ctimeNs, this.cache.clock)) this.found.set(path, { stat, version });
    return version;
  }

  #isFolder(path: string): Promise<boolean> {
    const answer =
      this.#folders.get(path) ?? this.inspect(path).then((stats) => stats?.isDirectory() === true);
    this.#folders.set(path, answer);
    return answer;
  }
}

/** Whether a file's time lies in an earlier tick than `clock`. Within one tick, a second edit leaves no trace. */
export function isBefore(timeNs: bigint, clock: number): boolean {
  const isCoarse = timeNs % 10_000_000n === 0n;
  return Number(timeNs / 1_000_000n) + (isCoarse ? COARSE_TICK_MS : 0) < clock;
}

/** Stands for the content of a file that is not read. It leaves out the ctime, which a rename changes. */
export function stampOf({ size, mtimeNs, ino }: BigIntStats): string {
  return `${size}:${mtimeNs}:${ino}`;
}

function modeOf(stats: BigIntStats): string {
  if (stats.isSymbolicLink()) return MODE.symlink;
  return stats.mode & 0o100n ? MODE.executable : MODE.file;
}
