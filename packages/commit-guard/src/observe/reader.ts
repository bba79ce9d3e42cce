import type { BigIntStats } from "node:fs";
import { readlink } from "node:fs/promises";
import { hasCode, unlessMissing } from "@handrail/basics";
import { inspect, readBytes } from "../checkout/files.js";
import { onDisk, parentOf } from "../checkout/paths.js";
import type { Sighting } from "../log/entry.js";
import type { Log } from "../log/log.js";
import { MODE, NO_FILE, type Version } from "../log/version.js";

/** What one look may store in all, as a multiple of the limit for one file. */
const FILES_PER_BUDGET = 32;
const MIN_BUDGET_BYTES = 256 * 1024 * 1024;
/** The coarsest clock of a file system in use: FAT's. */
const COARSE_TICK_MS = 2000;

/** Reads working files at one moment and stores their content. */
export class Reader {
  readonly #folders = new Map<string, Promise<BigIntStats | undefined>>();
  #budget: number;

  /** A file that has not changed since before `clock` need not be read again while its stat data stay the same. */
  constructor(
    private readonly log: Log,
    private readonly clock = 0,
  ) {
    this.#budget = Math.max(MIN_BUDGET_BYTES, log.checkout.maxFileBytes * FILES_PER_BUDGET);
  }

  /** What is at a path. As in git, nothing is behind a symlinked folder. */
  async inspect(path: string): Promise<BigIntStats | undefined> {
    if (path.includes("/") && !(await this.#folder(parentOf(path)))?.isDirectory()) return undefined;
    try {
      return await inspect(onDisk(this.log.checkout.root, path));
    } catch (error) {
      // Git does not see into a closed folder either.
      if (hasCode(error, "EACCES", "ENAMETOOLONG")) return undefined;
      throw error;
    }
  }

  /** The file at a path. A folder is absent: only the files in it count. */
  async read(path: string, maxBytes = this.log.checkout.maxFileBytes): Promise<Sighting> {
    const stats = await this.inspect(path);
    const mode = stats && modeOf(stats);
    if (!stats || !mode) return { disk: NO_FILE, changedAt: await this.#folderChangedAt(path) };
    const stat = `${stampOf(stats)}:${stats.ctimeNs}:${stats.mode}`;
    const known = this.log.fold.files.get(path);
    if (known?.stat === stat) {
      this.#budget -= Number(stats.size);
      return { disk: known.disk, changedAt: known.changedAt, bornAt: known.bornAt, stat };
    }
    const disk = await this.#store(path, stats, mode, maxBytes);
    const changedAt = timeOf(stats.ctimeNs);
    const isSettled = disk.kind === "stored" && changedAt < this.clock;
    return { disk, changedAt, bornAt: birthOf(stats), stat: isSettled ? stat : undefined };
  }

  async #store(path: string, stats: BigIntStats, mode: string, maxBytes: number): Promise<Version> {
    const { checkout, store } = this.log;
    const unread = { kind: "unread", mode, size: Number(stats.size), stamp: stampOf(stats) } as const;
    if (mode !== MODE.symlink && unread.size > Math.min(maxBytes, Math.max(0, this.#budget)))
      return unread.size > maxBytes && maxBytes < checkout.maxFileBytes
        ? { ...unread, because: "ignored" }
        : unread;
    this.#budget -= unread.size;
    const location = onDisk(checkout.root, path);
    let content: Buffer | undefined;
    try {
      content = await (mode === MODE.symlink
        ? unlessMissing(readlink(location, "buffer"))
        : readBytes(location));
    } catch (error) {
      // On Windows, another program can keep a file to itself.
      if (hasCode(error, "EACCES", "EPERM", "EBUSY")) return { ...unread, because: "closed" };
      throw error;
    }
    if (!content) return NO_FILE;
    return { kind: "stored", id: await store.put(content), mode, permissions: Number(stats.mode) & 0o777 };
  }

  #folder(path: string): Promise<BigIntStats | undefined> {
    const answer = this.#folders.get(path) ?? this.inspect(path);
    this.#folders.set(path, answer);
    return answer;
  }

  /** No file left a folder after the folder last changed. */
  async #folderChangedAt(path: string): Promise<number | undefined> {
    const stats = await this.#folder(parentOf(path));
    if (stats || !path.includes("/")) return stats && timeOf(stats.ctimeNs);
    return this.#folderChangedAt(parentOf(path));
  }
}

/** The latest moment, in milliseconds, that a file's time can stand for. */
function timeOf(timeNs: bigint): number {
  return Number(timeNs / 1_000_000n) + (timeNs % 10_000_000n === 0n ? COARSE_TICK_MS : 0);
}

function birthOf({ birthtimeNs, mtimeNs }: BigIntStats): number | undefined {
  // Outside Linux, to give a new file an old mtime, as `tar` and `cp -p` do, moves its birth back to that time.
  const isBackdated = process.platform !== "linux" && birthtimeNs >= mtimeNs;
  return birthtimeNs > 0n && !isBackdated ? timeOf(birthtimeNs) : undefined;
}

/** Stands for the content of a file that is not read. It leaves out the ctime, which a rename changes. */
export function stampOf({ size, mtimeNs, ino }: BigIntStats): string {
  return `${size}:${mtimeNs}:${ino}`;
}

function modeOf(stats: BigIntStats): string | undefined {
  if (stats.isFile()) return stats.mode & 0o100n ? MODE.executable : MODE.file;
  return stats.isSymbolicLink() ? MODE.symlink : undefined;
}
