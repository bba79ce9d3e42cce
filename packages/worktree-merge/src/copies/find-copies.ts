import { setImmediate } from "node:timers/promises";
import type { RunGit } from "@handrail/git-runner";
import { addTo } from "../group.js";
import { hasText } from "../lines/text.js";
import { findCommitted, isBoilerplate, looksSecret, trim } from "./distinctive.js";

/** A version of a file that held uncommitted work of the person's. Lines are as `splitLines` gives them. */
export interface Original {
  path: string;
  /** Equal for equal contents, such as a hash. `undefined` for an empty file. */
  key: string | undefined;
  /** All of its lines. None if it is binary or too large, and then only an exact copy is known. */
  lines: readonly string[];
  /** The lines in it that are not the person's work: HEAD's, and the agent's. */
  others: readonly string[];
  /** The lines that the agent has since taken out of it. */
  taken?: readonly string[];
  /** The agent has deleted the file, so it may well have moved it. */
  isGone?: boolean;
  /** It was there by this time. Default: always. */
  at?: number;
}

/** A file in which the agent has lines to commit. */
export interface Suspect {
  path: string;
  key: string | undefined;
  isNew: boolean;
  /** The lines that a commit would add. */
  added: readonly string[];
  /** Every line that the agent has written in it, also those that it rewrote since, with the time. Default: `added`. */
  written?: ReadonlyMap<string, number>;
  /** When the agent last changed it. Default: now. */
  at?: number;
}

/** A line that so many of the person's files hold is boilerplate. */
const MAX_ORIGINALS_PER_LINE = 50;
/** How many characters of the person's make a copy: of most of one of their files, and of any part. */
const MIN_IN_WHOLE_COPY = 8;
const MIN_IN_EXCERPT = 40;
/** An equal file with this many lines is a copy, however ordinary each line is. */
const MIN_LINES_OF_ORDINARY_COPY = 15;

/** Later than any time. */
const NOW = Number.POSITIVE_INFINITY;
const ORIGINALS_BETWEEN_PAUSES = 100;

/** The originals that hold each of the suspects' lines, and that equal each of the new suspects. */
interface Holders {
  byLine: Map<string, Original[]>;
  byKey: Map<string, Original[]>;
}

/** What a suspect has in common with one original. */
interface Likeness {
  suspect: Suspect;
  original: Original;
  isExact: boolean;
  shared: string[];
}

/**
 * The paths of the suspects that hold the person's work from another file. Only distinctive lines count: not
 * boilerplate, and none that the commit `head` holds anywhere. Runs git only if some file looks like a copy.
 */
export async function findCopies(
  { git, head }: { git: RunGit; head: string | null },
  suspects: readonly Suspect[],
  originals: readonly Original[],
): Promise<string[]> {
  let copies = (await findLikenesses(suspects, originals)).filter((likeness) => isCopy(likeness, new Set()));
  const evidence = new Set(copies.flatMap(({ original, shared }) => personal(original, shared, new Set())));
  if (head !== null && evidence.size > 0) {
    const committed = await findCommitted(git, head, [...evidence]);
    copies = copies.filter((likeness) => isCopy(likeness, committed));
  }
  return [...new Set(copies.map(({ suspect }) => suspect.path))];
}

async function findLikenesses(
  suspects: readonly Suspect[],
  originals: readonly Original[],
): Promise<Likeness[]> {
  const holders = await findHolders(suspects, originals);
  return suspects.flatMap((suspect) => likenessesOf(suspect, holders));
}

/** Each trimmed line that the agent wrote in a file, with the time. */
function linesWritten({ written, added }: Suspect): Map<string, number> {
  const lines = written ? [...written] : added.map((line) => [line, NOW] as const);
  return new Map(lines.map(([line, at]) => [trim(line), at]));
}

async function findHolders(suspects: readonly Suspect[], originals: readonly Original[]): Promise<Holders> {
  const { byLine, byKey }: Holders = { byLine: new Map(), byKey: new Map() };
  for (const { written, added, key, isNew } of suspects) {
    for (const line of written?.keys() ?? added) byLine.set(trim(line), []);
    if (key !== undefined && isNew) byKey.set(key, []);
  }
  for (const [index, original] of originals.entries()) {
    if ((index + 1) % ORIGINALS_BETWEEN_PAUSES === 0) await setImmediate();
    for (const line of worded(original.lines)) byLine.get(line)?.push(original);
    byKey.get(original.key ?? "")?.push(original);
  }
  return { byLine, byKey };
}

function likenessesOf(suspect: Suspect, { byLine, byKey }: Holders): Likeness[] {
  const precedes = (original: Original, at = NOW): boolean =>
    original.path !== suspect.path && (original.at ?? 0) <= at;
  const equals = suspect.isNew ? (byKey.get(suspect.key ?? "") ?? []) : [];
  const equal = equals.find((original) => precedes(original, suspect.at));
  const shared = new Map<Original, string[]>(equal ? [[equal, [...worded(equal.lines)]]] : []);
  for (const [line, at] of linesWritten(suspect)) {
    const holders = byLine.get(line) ?? [];
    if (holders.length > MAX_ORIGINALS_PER_LINE) continue;
    for (const original of holders)
      if (original !== equal && precedes(original, at)) addTo(shared, original, line);
  }
  return Array.from(shared, ([original, lines]) => ({
    suspect,
    original,
    isExact: original === equal,
    shared: lines,
  }));
}

/** The README has these rules as a table. */
function isCopy({ suspect, original, isExact, shared }: Likeness, committed: Set<string>): boolean {
  const own = personal(original, shared, committed);
  if (isExact) {
    const isOpaque = original.lines.length === 0;
    if (isOpaque || (original.isGone && own.length > 0) || own.length >= MIN_LINES_OF_ORDINARY_COPY)
      return true;
  }
  if (own.every(isBoilerplate)) return false;
  const added = worded(suspect.added);
  const copied = own.filter((line) => (isExact || added.has(line)) && !isBoilerplate(line));
  if (copied.length === 0) return false;
  const taken = worded(original.taken ?? []);
  if (isExact || original.isGone || copied.some((line) => looksSecret(line) || taken.has(line))) return true;

  const [size, overlap, all] = [weigh(copied), weigh(shared), [...worded(original.lines)]];
  const isMostOfOriginal = overlap * 2 >= weigh(all);
  if (isMostOfOriginal && (size >= MIN_IN_WHOLE_COPY || (suspect.isNew && overlap * 2 >= weigh(added))))
    return true;
  const isMostOfTheirs = size * 2 >= weigh(personal(original, all, committed));
  return size >= MIN_IN_EXCERPT && (isMostOfTheirs || (suspect.isNew && size * 2 >= weigh(added)));
}

/** Those of an original's lines that are the person's uncommitted work. */
function personal(original: Original, lines: string[], committed: Set<string>): string[] {
  const others = worded(original.others);
  return lines.filter((line) => !others.has(line) && !committed.has(line));
}

const WORDED = new WeakMap<readonly string[], Set<string>>();

/** The trimmed lines that hold a word. A lone bracket is nobody's. */
function worded(lines: readonly string[]): Set<string> {
  const found = WORDED.get(lines) ?? new Set(lines.filter(hasText).map(trim));
  WORDED.set(lines, found);
  return found;
}

/** The characters in those lines that are not boilerplate. */
function weigh(lines: Iterable<string>): number {
  let size = 0;
  for (const line of lines) size += isBoilerplate(line) ? 0 : line.length;
  return size;
}
