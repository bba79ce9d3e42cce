import { createHash } from "node:crypto";
import { isBinary, splitLines } from "@handrail/worktree-merge";

/** One file before and after someone's edits. A missing file is empty. */
export interface Edit {
  path: string;
  before: Buffer;
  after: Buffer;
}

/** Larger files are compared whole. */
const MAX_LINE_COMPARED_BYTES = 4 * 1024 * 1024;

/**
 * The files of `branch` that hold the person's uncommitted content in a new place: a whole file of theirs, a line that
 * the run took out of their file, or at least half of the lines that they added to one.
 */
export function findBorrowed(person: Edit[], run: Edit[], branch: Edit[]): string[] {
  const removedByRun = new Map(run.map(({ path, before, after }) => [path, gainedLines(after, before)]));
  const sources = person.map(({ path, before, after }) => ({ path, lines: gainedLines(before, after) }));
  const sourcesOfLine = new Map<string, typeof sources>();
  for (const source of sources) {
    for (const line of source.lines)
      sourcesOfLine.get(line)?.push(source) ?? sourcesOfLine.set(line, [source]);
  }
  const wholeFiles = new Set(
    person.filter(({ before, after }) => !before.equals(after)).map(({ after }) => digest(after)),
  );

  const borrows = ({ before, after }: Edit): boolean => {
    if (after.length > 0 && !before.equals(after) && wholeFiles.has(digest(after))) return true;
    const shared = new Map<(typeof sources)[number], number>();
    for (const line of gainedLines(before, after)) {
      for (const source of sourcesOfLine.get(line) ?? []) {
        const count = (shared.get(source) ?? 0) + 1;
        if (count * 2 >= source.lines.size || removedByRun.get(source.path)?.has(line)) return true;
        shared.set(source, count);
      }
    }
    return false;
  };
  return branch.filter(borrows).map(({ path }) => path);
}

function gainedLines(before: Buffer, after: Buffer): Set<string> {
  const old = new Set(wordedLines(before));
  return new Set(wordedLines(after).filter((line) => !old.has(line)));
}

/** Indentation changes when code moves, and a lone bracket is nobody's. */
function wordedLines(content: Buffer): string[] {
  if (content.length > MAX_LINE_COMPARED_BYTES || isBinary(content)) return [];
  return splitLines(content)
    .map((line) => line.trim())
    .filter((line) => /[\w\x80-\xff]/.test(line));
}

function digest(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}
