import { diffLines, type Hunk, mergeLines, splitLines } from "@handrail/worktree-merge";

/** A stretch of a merged file on which the two sides disagree. `line` counts from 1 in the person's version. */
export interface Clash {
  line: number;
  yours: string[];
  theirs: string[];
}

/** A merged file in order: lines that are settled, and clashes. Lines are as `splitLines` gives them. */
export type Region = string[] | Clash;

interface Span {
  start: number;
  end: number;
  yours: Hunk[];
  theirs: Hunk[];
}

/** Merges what can be merged of three texts that `mergeLines` refused as a whole. */
export function splitRegions(base: Buffer, yours: Buffer, theirs: Buffer): Region[] {
  const old = splitLines(base);
  // Two new files have no base that would tell an added line from a deleted one.
  if (old.length === 0 && !yours.equals(theirs))
    return narrowed({ line: 1, yours: splitLines(yours), theirs: splitLines(theirs) });
  const regions: Region[] = [];
  let [position, line] = [0, 1];
  for (const span of spansOf(diffLines(old, splitLines(yours)), diffLines(old, splitLines(theirs)))) {
    regions.push(old.slice(position, span.start));
    line += span.start - position;
    const [left, right] = [edited(old, span, span.yours), edited(old, span, span.theirs)];
    const merged = mergeLines(toBytes(old.slice(span.start, span.end)), toBytes(left), toBytes(right), {
      strict: true,
    });
    regions.push(...(merged ? [splitLines(merged)] : narrowed({ line, yours: left, theirs: right })));
    line += left.length;
    position = span.end;
  }
  return [...regions, old.slice(position)];
}

/** Whether the two sides disagree in a region. */
export function isClash(region: Region): region is Clash {
  return !Array.isArray(region);
}

/** The merged file, with each clash between git's conflict markers. */
export function withMarkers(regions: Region[], theirName: string): Buffer {
  const lines = regions.flatMap((region) => (isClash(region) ? [...region.yours, ...region.theirs] : region));
  const ending = lines[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const closed = (line: string): string => (line.endsWith("\n") ? line : line + ending);
  const marked = ({ yours, theirs }: Clash): string[] =>
    ["<<<<<<< yours", ...yours, "=======", ...theirs, `>>>>>>> ${theirName}`].map(closed);
  return toBytes(regions.flatMap((region) => (isClash(region) ? marked(region) : region)));
}

/** The bytes of lines from `splitLines`. */
export function toBytes(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

/** Groups the hunks of both sides that overlap or touch. */
function spansOf(yours: Hunk[], theirs: Hunk[]): Span[] {
  const isYours = new Set(yours);
  const spans: Span[] = [];
  for (const hunk of [...yours, ...theirs].sort((a, b) => a.start - b.start)) {
    let span = spans.at(-1);
    if (!span || hunk.start > span.end) {
      span = { start: hunk.start, end: hunk.end, yours: [], theirs: [] };
      spans.push(span);
    }
    span.end = Math.max(span.end, hunk.end);
    span[isYours.has(hunk) ? "yours" : "theirs"].push(hunk);
  }
  return spans;
}

function edited(old: string[], { start, end }: Span, hunks: Hunk[]): string[] {
  const pieces = hunks.flatMap((hunk, index) => [
    old.slice(hunks[index - 1]?.end ?? start, hunk.start),
    hunk.lines,
  ]);
  return [...pieces, old.slice(hunks.at(-1)?.end ?? start, end)].flat();
}

/** Takes the lines that both sides begin and end with out of a clash. */
function narrowed({ line, yours, theirs }: Clash): Region[] {
  const most = Math.min(yours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && yours[head] === theirs[head]) head++;
  while (head + tail < most && yours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  const clash = { line: line + head, yours: middle(yours), theirs: middle(theirs) };
  return [yours.slice(0, head), clash, yours.slice(yours.length - tail)];
}
