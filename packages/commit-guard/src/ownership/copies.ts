import { groupBy, mapFiles } from "../checkout/files.js";
import { type Content, linesOf } from "./content.js";
import { hasWords } from "./line.js";

/** A version of a file that held uncommitted work of the person's. */
export interface Source {
  path: string;
  content: Content;
  /** The lines in it that are not the person's work: HEAD's, and the agent's. */
  others: string[];
  /** It was there by this time. */
  at: number;
  /** The agent has deleted the file, so it may well have moved it. */
  isGone?: boolean;
}

/** A file in which the agent has lines to commit. */
export interface Target {
  path: string;
  content: Content;
  isNew: boolean;
  /** The lines that a commit would add. */
  added: string[];
  /** Every line that the agent has written in it, also those that it rewrote since, with the time. */
  written: Map<string, number>;
  lastEditAt: number;
}

/** A line that so many of the person's files hold is boilerplate. */
const MAX_SOURCES_PER_LINE = 50;
/** How many characters of the person's make a copy: of most of one of their files, and of any part. */
const MIN_IN_WHOLE_COPY = 8;
const MIN_IN_EXCERPT = 40;

interface Occurrence {
  text: string;
  source: Source;
  isPersonal: boolean;
  sourceSize: number;
}

/** The paths of the targets that hold the person's work from another file. `moved` are committed lines that the agent removed. */
export async function findCopies(targets: Target[], sources: Source[], moved: string[]): Promise<string[]> {
  const committed = wordLines(moved);
  const whole = groupBy(
    sources.filter(({ content }) => content.bytes?.length !== 0),
    ({ content }) => wholeKey(content),
  );
  const occurrences = new Map<string, Occurrence[]>();
  const explained = new Set<Source>();
  await mapFiles(sources, (source) => {
    const [texts, others] = [wordLines(linesOf(source.content)), wordLines(source.others)];
    const sourceSize = sizeOf(texts);
    if (texts.size > 0 && [...texts].every((text) => committed.has(text))) explained.add(source);
    for (const text of texts) {
      const list = occurrences.get(text) ?? [];
      occurrences.set(text, list);
      list.push({ text, source, sourceSize, isPersonal: !others.has(text) && !committed.has(text) });
    }
  });
  const copies = await mapFiles(targets, (target) => {
    const isExactCopy = (whole.get(wholeKey(target.content)) ?? []).some(
      (source) =>
        target.isNew &&
        source.path !== target.path &&
        source.at <= target.lastEditAt &&
        !explained.has(source),
    );
    return isExactCopy || holdsCopy(target, occurrences) ? [target.path] : [];
  });
  return copies.flat();
}

function holdsCopy({ path, added, written, isNew }: Target, occurrences: Map<string, Occurrence[]>): boolean {
  const kept = wordLines(added);
  const size = sizeOf(kept);
  const times = new Map([...written].map(([text, at]) => [text.trim(), at]));
  const hits = [...times].flatMap(([text, at]) => {
    const found = occurrences.get(text) ?? [];
    return found.length > MAX_SOURCES_PER_LINE
      ? []
      : found.filter(({ source }) => source.path !== path && source.at <= at);
  });
  return [...groupBy(hits, ({ source }) => source)].some(([source, shared]) => {
    const overlap = sizeOf(shared.map(({ text }) => text));
    const personal = sizeOf(
      shared.filter(({ text, isPersonal }) => isPersonal && kept.has(text)).map(({ text }) => text),
    );
    const isMostOfSource = overlap * 2 >= (shared[0]?.sourceSize ?? 0);
    if (isNew && personal > 0 && (source.isGone || (isMostOfSource && overlap * 2 >= size))) return true;
    if (isMostOfSource && personal >= MIN_IN_WHOLE_COPY) return true;
    return isNew && personal >= MIN_IN_EXCERPT && personal * 2 >= size;
  });
}

/** A copy of a file that was too large to read has a new stamp, and only its size to be known by. */
function wholeKey({ id, size }: Content): string {
  return size === undefined ? id : `${size} bytes`;
}

/** Without indentation and line endings, which a copy may change. */
function wordLines(texts: string[]): Set<string> {
  return new Set(texts.filter(hasWords).map((text) => text.trim()));
}

function sizeOf(texts: Iterable<string>): number {
  let size = 0;
  for (const text of texts) size += text.length;
  return size;
}
