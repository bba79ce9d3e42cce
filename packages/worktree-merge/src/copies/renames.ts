import { createHash } from "node:crypto";
import { posix } from "node:path";
import { addTo } from "../group.js";
import { isBinary, splitLines } from "../lines/text.js";

/** A file that one side deleted, with what it held before, or added, with what it holds now. */
export interface NamedContent {
  path: string;
  content: Buffer;
}

/** Git's threshold: half of the larger file is the same. */
const MIN_SIMILARITY = 0.5;
/** A line that so many deleted files hold proposes none of them. */
const MAX_FILES_PER_LINE = 100;

interface Candidate {
  from: string;
  to: string;
  score: number;
}

/** Which deleted file became which added one, by git's measure of likeness. Gives the new path for each old one. */
export function pairRenames(
  deleted: readonly NamedContent[],
  added: readonly NamedContent[],
): Map<string, string> {
  const pairs = new Map<string, string>();
  const claimed = new Set<string>();
  if (deleted.length === 0 || added.length === 0) return pairs;
  for (const find of [findEqual, findSimilar]) {
    const candidates = find(
      deleted.filter(({ path, content }) => content.length > 0 && !pairs.has(path)),
      added.filter(({ path }) => !claimed.has(path)),
    );
    for (const { from, to } of candidates.sort((a, b) => b.score - a.score || keepsName(b) - keepsName(a))) {
      if (pairs.has(from) || claimed.has(to)) continue;
      pairs.set(from, to);
      claimed.add(to);
    }
  }
  return pairs;
}

function keepsName({ from, to }: Candidate): number {
  return Number(posix.basename(from) === posix.basename(to));
}

function findEqual(deleted: NamedContent[], added: NamedContent[]): Candidate[] {
  const digest = (content: Buffer): string => createHash("sha256").update(content).digest("hex");
  const holders = indexBy(deleted, ({ content }) => [digest(content)]);
  return added.flatMap(({ path: to, content }) =>
    (holders.get(digest(content)) ?? [])
      .slice(0, MAX_FILES_PER_LINE)
      .map(({ path: from }) => ({ from, to, score: 1 })),
  );
}

function findSimilar(deleted: NamedContent[], added: NamedContent[]): Candidate[] {
  const olds = deleted.map((file) => ({ ...file, lines: bytesByLine(file.content) }));
  const holders = indexBy(olds, ({ lines }) => lines.keys());
  return (olds.length === 0 ? [] : added).flatMap(({ path: to, content }) => {
    const lines = bytesByLine(content);
    const lists = [...lines.keys()].map((line) => holders.get(line) ?? []);
    return [...new Set(lists.filter((list) => list.length <= MAX_FILES_PER_LINE).flat())].flatMap((old) => {
      let same = 0;
      for (const [line, bytes] of lines) same += Math.min(bytes, old.lines.get(line) ?? 0);
      const score = same / Math.max(content.length, old.content.length);
      return score >= MIN_SIMILARITY ? [{ from: old.path, to, score }] : [];
    });
  });
}

/** How many bytes each distinct line takes up, whatever its ending. */
function bytesByLine(content: Buffer): Map<string, number> {
  const bytes = new Map<string, number>();
  for (const line of isBinary(content) ? [] : splitLines(content)) {
    const text = line.replace(/\r?\n$/, "");
    bytes.set(text, (bytes.get(text) ?? 0) + line.length);
  }
  return bytes;
}

function indexBy<T>(items: T[], keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const item of items) for (const key of keysOf(item)) addTo(index, key, item);
  return index;
}
