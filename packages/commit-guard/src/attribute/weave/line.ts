import type { Author } from "../author.js";

/** Neighbouring lines that one change added and removed together. */
export interface Splice {
  author: Author;
  /** Whose lines they are, where the author only fetched them from the index. */
  owner?: Author;
  removed: Removal[];
  /** How many of the lines that it added are new, and how many came back. */
  born: number;
  restored: number;
  /** The added lines are the removed ones, laid out otherwise. */
  isLayout?: boolean;
  /** For a change of layout: the later change that replaced one of its lines. */
  replacedBy?: Removal;
  /** Somebody's removed line from elsewhere in the file, which it repeats. */
  repeats?: Removal;
}

/** A line, and the state in which a splice left it. */
export interface Removal {
  line: Line;
  state: State;
}

/** Whether a line is in the working file, and how that came about. */
export interface State {
  onDisk: boolean;
  by?: Splice;
  was?: State;
  /** After an undo or a redo: the earlier state that holds again. */
  again?: State;
  /** The undo went against HEAD, so the difference is its own. */
  isReversal?: boolean;
}

/** A line that a file has, or has had. One that is neither in HEAD nor on disk keeps its place, for it may return. */
export interface Line {
  text: string;
  inHead: boolean;
  state: State;
  /** The state that a commit last took. */
  committed?: State;
}

/** The states of lines that nobody is known to have touched. */
export const PRESENT: State = { onDisk: true };

export const MISSING: State = { onDisk: false };

/** The two versions that a list of lines holds. */
export type Side = "head" | "disk";

/** Whether a version has a line. */
export function isOn(side: Side, line: Line): boolean {
  return side === "head" ? line.inHead : line.state.onDisk;
}

/** Whether a line is in HEAD or on disk, but not in both. */
export function differs(line: Line): boolean {
  return line.inHead !== line.state.onDisk;
}

/** Whether a line is neither in HEAD nor on disk. */
export function isGone(line: Line): boolean {
  return !line.inHead && !line.state.onDisk;
}

/** One version's lines. */
export function textsOf(lines: readonly Line[], side: Side): string[] {
  const texts: string[] = [];
  for (const line of lines) if (isOn(side, line)) texts.push(line.text);
  return texts;
}

/** The state that counts for ownership, behind any undo and redo. */
export function inEffect(state: State): State {
  let current = state;
  while (current.again && !current.isReversal) current = current.again;
  return current;
}

/** The state before this one, behind any undo and redo. */
export function before(state: State): State {
  return inEffect(state.was ?? state);
}

/** A splice with no lines yet. */
export function newSplice(author: Author): Splice {
  return { author, removed: [], born: 0, restored: 0 };
}

/** Puts a line on disk, or takes it off. */
export function flip(line: Line, by: Splice): void {
  const was = line.state;
  line.state = { onDisk: !was.onDisk, by, was };
  if (was.onDisk) by.removed.push({ line, state: line.state });
  else if (was === MISSING) by.born++;
  else by.restored++;
}

/** `lines[start]` up to `lines[end]`: neighbours that differ, with those among them that are gone. */
export interface Run {
  start: number;
  end: number;
}

/** The runs, in order. */
export function runsOf(lines: readonly Line[]): Run[] {
  const runs: Run[] = [];
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    let isLive = false;
    for (let line = lines[end]; line && !(line.inHead && line.state.onDisk); line = lines[++end])
      isLive ||= differs(line);
    if (isLive) runs.push({ start, end });
  }
  return runs;
}

/** Whether two lists of lines read the same. */
export function sameTexts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((text, index) => text === b[index]);
}

/** Whether a line says something, unlike a blank or a bracket, which anyone might write. */
export function hasWords({ text }: { text: string }): boolean {
  return /[\w\x80-\xff]/.test(text);
}
