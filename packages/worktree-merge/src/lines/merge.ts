import { combineHunks, type MergeOptions } from "./combine.js";
import { diffLines } from "./diff.js";
import { isBinary, splitLines } from "./text.js";

/** Larger content merges whole, as binary content does: its lines would not fit in memory several times over. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** A text whose last line has been given an ending, so that adding a line after it does not change it. */
interface Text {
  lines: string[];
  endsOpen: boolean;
}

/**
 * `base` with the changes of both sides, byte for byte, or `null` if they change a line in different ways.
 * Where both insert at one place, our lines come first, unless the merge is `strict`.
 */
export function mergeLines(
  base: Buffer,
  ours: Buffer,
  theirs: Buffer,
  options: MergeOptions = {},
): Buffer | null {
  if (ours.equals(base)) return theirs;
  if (theirs.equals(base) || theirs.equals(ours)) return ours;
  const versions = [base, ours, theirs];
  if (versions.some((content) => content.length > MAX_TEXT_BYTES || isBinary(content))) return null;

  const ending = lastLineEnding(versions);
  const [old, left, right] = [toText(base, ending), toText(ours, ending), toText(theirs, ending)];
  const hunks = combineHunks(diffLines(old.lines, left.lines), diffLines(old.lines, right.lines), options);
  if (!hunks) return null;

  const pieces: string[][] = [];
  let position = 0;
  for (const hunk of hunks) {
    pieces.push(old.lines.slice(position, hunk.start), hunk.lines);
    position = hunk.end;
  }
  pieces.push(old.lines.slice(position));
  const lines = pieces.flat();
  const endsOpen = left.endsOpen === old.endsOpen ? right.endsOpen : left.endsOpen;
  if (endsOpen) reopen(lines, [left, right], ending);
  return Buffer.from(lines.join(""), "latin1");
}

function lastLineEnding(versions: Buffer[]): string {
  const content = versions.find((version) => version.includes("\n"));
  return content?.[content.lastIndexOf("\n") - 1] === 0x0d ? "\r\n" : "\n";
}

function toText(content: Buffer, ending: string): Text {
  const lines = splitLines(content);
  const endsOpen = lines.at(-1)?.endsWith("\n") === false;
  if (endsOpen) lines[lines.length - 1] += ending;
  return { lines, endsOpen };
}

/** Takes the ending off the last line, unless nothing of the line would be left. */
function reopen(lines: string[], sides: Text[], ending: string): void {
  const last = lines.at(-1) ?? "";
  const wasAdded = sides.some((side) => side.endsOpen && side.lines.at(-1) === last);
  const open = wasAdded ? last.slice(0, -ending.length) : last.replace(/\r?\n$/, "");
  if (open) lines[lines.length - 1] = open;
}
