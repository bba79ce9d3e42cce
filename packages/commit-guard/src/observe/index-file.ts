import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { decodePath, type GitObject } from "@handrail/git-runner";
import type { Checkout } from "../checkout/checkout.js";
import { inspect, readBytes } from "../checkout/files.js";

// `git status` tells neither an entry's flags nor its stat data, and a second git for each look would cost every step
// half as much again. The format is in gitformat-index(5).

/** An entry that git was told not to compare with its file. */
export interface Hidden extends GitObject {
  flags: ("--assume-unchanged" | "--skip-worktree")[];
}

interface Scanned {
  hidden: Map<string, Hidden>;
  /** The mtime, in milliseconds, of each wanted file when it last matched its entry. */
  matchedAt: Map<string, number>;
}

const [ASSUME_UNCHANGED, EXTENDED, NAME_LENGTH, SKIP_WORKTREE] = [0x8000, 0x4000, 0xfff, 0x4000];
const [HEADER_BYTES, STAT_BYTES, MTIME_AT, MODE_AT] = [12, 40, 8, 24];
/** A sparse checkout, or `core.ignoreStat`, flags whole trees. Those are nobody's private edits. */
const MAX_HIDDEN = 1000;
/** So many entries are read between two turns of the event loop. */
const ENTRIES_AT_ONCE = 10_000;

let last: { stamp: string; hidden: Map<string, Hidden> } | undefined;

/** Changes whenever git writes the index. */
export async function indexStamp({ gitDir }: Checkout): Promise<string> {
  const stats = await inspect(join(gitDir, "index"));
  return `${stats?.ino}:${stats?.size}:${stats?.ctimeNs}`;
}

/** The entries with a flag that hides their file from `git status`. `head` tells the object format. */
export async function readHidden(checkout: Checkout, head: string): Promise<Map<string, Hidden>> {
  const stamp = `${checkout.gitDir}:${await indexStamp(checkout)}`;
  if (last?.stamp === stamp) return last.hidden;
  const { hidden } = await scan(checkout, head, []);
  last = { stamp, hidden };
  return hidden;
}

/** Those of these files that matched their entry at some time after the one given for each. */
export async function findMatchedSince(
  checkout: Checkout,
  head: string,
  since: Map<string, number>,
): Promise<string[]> {
  // An entry is no younger than its index, so an index that git has not written since need not be read.
  const writtenAt =
    since.size > 0 ? Number((await inspect(join(checkout.gitDir, "index")))?.ctimeMs ?? 0) : 0;
  const paths = [...since].filter(([, at]) => writtenAt >= at).map(([path]) => path);
  if (paths.length === 0) return [];
  const { matchedAt } = await scan(checkout, head, paths);
  return paths.filter((path) => (matchedAt.get(path) ?? 0) > (since.get(path) ?? 0));
}

async function scan({ gitDir }: Checkout, head: string, paths: string[]): Promise<Scanned> {
  const found: Scanned = { hidden: new Map(), matchedAt: new Map() };
  const index = await readBytes(join(gitDir, "index"));
  if (!index || index.length < HEADER_BYTES) return found;
  const wanted = new Set(paths);
  const lengths = new Set(paths.map((path) => Buffer.byteLength(path)));
  const flagsAt = STAT_BYTES + head.length / 2;
  const isCompressed = index.readUInt32BE(4) === 4;
  const previous = Buffer.alloc(isCompressed ? 0x10000 : 0);
  let [at, length] = [HEADER_BYTES, 0];
  for (let left = index.readUInt32BE(8); left > 0 && at + flagsAt + 4 < index.length; left--) {
    if (left % ENTRIES_AT_ONCE === 0) await setImmediate();
    const flags = index.readUInt16BE(at + flagsAt);
    const more = flags & EXTENDED ? index.readUInt16BE(at + flagsAt + 2) : 0;
    let start = at + flagsAt + (flags & EXTENDED ? 4 : 2);
    if (isCompressed) {
      // The name is the previous one, less so many bytes, and then the rest.
      let dropped = -1;
      do dropped = ((dropped + 1) << 7) | ((index[start] ?? 0) & 0x7f);
      while ((index[start++] ?? 0) & 0x80);
      length = Math.max(0, length - dropped);
    }
    const isMeasured = !isCompressed && (flags & NAME_LENGTH) < NAME_LENGTH;
    const end = isMeasured ? start + (flags & NAME_LENGTH) : index.indexOf(0, start);
    if (end < 0) break;
    length = isCompressed ? length + index.copy(previous, length, start, end) : end - start;
    const isHidden = (flags & ASSUME_UNCHANGED || more & SKIP_WORKTREE) && found.hidden.size < MAX_HIDDEN;
    if (length > 0 && (isHidden || lengths.has(length))) {
      const path = decodePath(isCompressed ? previous.subarray(0, length) : index.subarray(start, end));
      const mtime = index.readUInt32BE(at + MTIME_AT) * 1000 + index.readUInt32BE(at + MTIME_AT + 4) / 1e6;
      if (wanted.has(path)) found.matchedAt.set(path, Math.floor(mtime));
      if (isHidden) {
        found.hidden.set(path, {
          mode: index.readUInt32BE(at + MODE_AT).toString(8),
          id: index.toString("hex", at + STAT_BYTES, at + flagsAt),
          flags: [
            ...(flags & ASSUME_UNCHANGED ? ["--assume-unchanged" as const] : []),
            ...(more & SKIP_WORKTREE ? ["--skip-worktree" as const] : []),
          ],
        });
      }
    }
    at = isCompressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
  return found;
}
