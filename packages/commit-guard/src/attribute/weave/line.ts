import type { Author } from "../author.js";

/** Neighbouring lines that one change added and removed together. */
export interface Splice {
  author: Author;
  /** Whose lines they are, where the author only fetched them from the index. */
  owner?: Author;
  removed: Removal[];
  added: Line[];
  /** How many of the lines that it added are new, and how many came back. */
  born: number;
  restored: number;
  /** The added lines are the removed ones, laid out otherwise. */
  isLayout?: boolean;
  /** It is part of a change that left the whole file as HEAD has it, as a stash does. */
  isDiscard?: boolean;
  /** For a change of layout by an undo or a redo: the one that it took back. */
  takesBack?: Splice;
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

/** The state in which a splice first made a line, if one did. */
export function birthOf(line: Line): State | undefined {
  let { state } = line;
  while (state.was?.by) state = state.was;
  return state.was === MISSING ? state : undefined;
}

/** A splice with no lines yet. */
export function newSplice(author: Author): Splice {
  return { author, removed: [], added: [], born: 0, restored: 0 };
}

/** Puts a line on disk, or takes it off. */
export function flip(line: Line, by: Splice): void {
  const was = line.state;
  line.state = { onDisk: !was.onDisk, by, was };
  if (was.onDisk) return void by.removed.push({ line, state: line.state });
  by.added.push(line);
  if (was === MISSING) by.born++;
  else by.restored++;
}

/** Notes that a line which a splice seemed to have made is an older one. Gives the splice. */
export function recognise(fresh: Line, older: Line): Splice {
  const splice = fresh.state.by as Splice;
  splice.born--;
  if (splice.isLayout) splice.added[splice.added.indexOf(fresh)] = older;
  return splice;
}

/** `lines[start]` up to `lines[end]`: neighbours that differ, with those among them that are gone. */
export interface Stretch {
  start: number;
  end: number;
}

/** The stretches, in order. */
export function stretchesOf(lines: readonly Line[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    let isLive = false;
    for (let line = lines[end]; line && !(line.inHead && line.state.onDisk); line = lines[++end])
      isLive ||= differs(line);
    if (isLive) stretches.push({ start, end });
  }
  return stretches;
}

/** Whether two lists of lines read the same. */
export function sameTexts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((text, index) => text === b[index]);
}

/** Whether a line holds nothing but white space. */
export function isBlank(text: string): boolean {
  return text.trim() === "";
}

/** Whether a line says something, unlike a blank or a bracket, which anyone might write. */
export function hasWords({ text }: { text: string }): boolean {
  return /[\w\x80-\xff]/.test(text);
}

/** How far a line is indented. */
export function depthOf(text: string): number {
  return text.search(/\S/);
}
