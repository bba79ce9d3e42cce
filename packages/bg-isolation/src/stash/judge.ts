import { createHash } from "node:crypto";
import { isBinary, splitLines } from "@handrail/worktree-merge";
import type { UsedStash } from "../journal/events.js";
import type { SeenStash } from "../journal/run.js";

/** One file of a stash entry, and the same file elsewhere. A missing file is empty. */
export interface StashedFile {
  path: string;
  before: Buffer;
  stashed: Buffer;
  /** As the run began with it, as the run left it, and as the person has it now. */
  baseline: Buffer;
  run: Buffer;
  checkout: Buffer;
}

/** A line that an entry adds to a file, or takes out of it. */
interface Trace {
  file: StashedFile;
  line: string;
  isAdded: boolean;
}

/**
 * What a run did with an entry, by where its lines now are, and the files in which the run has some. Git does not
 * say who dropped an entry, so one whose lines are nowhere is taken for the run's doing: putting it back loses nothing.
 */
export function judgeStash(stash: SeenStash, files: StashedFile[]): { use?: UsedStash; paths: string[] } {
  const traces = tracesOf(files);
  const news = traces.filter((trace) => !shows(trace, "baseline"));
  const found = news.filter((trace) => shows(trace, "run"));
  const inRun = news.length === 0 ? 0 : found.length / news.length;
  const inCheckout = traces.filter((trace) => shows(trace, "checkout")).length / Math.max(1, traces.length);

  const { id, message, wasDropped = false, isLate } = stash;
  const isPersonsPop = inCheckout >= 0.5 && inRun < 1;
  const isUsed = !isPersonsPop && (inRun >= 0.5 || (wasDropped && !isLate));
  const isTaken = inRun === 1 || (wasDropped && inRun >= 0.5);
  const paths = [...new Set(found.map(({ file }) => file.path))];
  return { use: isUsed ? { id, message, isTaken, wasDropped } : undefined, paths };
}

/** The added lines say most. Only an entry that adds none is known by those that it takes out. */
function tracesOf(files: StashedFile[]): Trace[] {
  const differing = (isAdded: boolean): Trace[] =>
    files.flatMap((file) => {
      const [has, lacks] = isAdded ? [file.stashed, file.before] : [file.before, file.stashed];
      return [...linesOf(has)]
        .filter((line) => !linesOf(lacks).has(line))
        .map((line) => ({ file, line, isAdded }));
    });
  const added = differing(true);
  return added.length > 0 ? added : differing(false);
}

function shows({ file, line, isAdded }: Trace, where: "baseline" | "run" | "checkout"): boolean {
  return linesOf(file[where]).has(line) === isAdded;
}

const LINES = new WeakMap<Buffer, Set<string>>();

/** The trimmed lines that hold a word. A binary file is one line. */
function linesOf(content: Buffer): Set<string> {
  let lines = LINES.get(content);
  if (!lines) {
    const all = isBinary(content)
      ? [createHash("sha256").update(content).digest("hex")]
      : splitLines(content);
    lines = new Set(all.map((line) => line.trim()).filter((line) => /[\w\x80-\xff]/.test(line)));
    LINES.set(content, lines);
  }
  return lines;
}
