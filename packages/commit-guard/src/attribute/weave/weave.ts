import { diffLines } from "@handrail/worktree-merge";
import { objectId } from "../../checkout/objects.js";
import { MODE } from "../../log/version.js";
import { type Author, PERSON } from "../author.js";
import { type Content, endsOpen, isText, joinLines, linesOf, OPAQUE, sameContent } from "./content.js";
import { followHead, moveHeadLines } from "./head.js";
import { findLayout, mayHoldLayout, type Piece } from "./layout.js";
import { differs, type Line, PRESENT, type Splice, type State, sameTexts, textsOf } from "./line.js";
import { findWindow } from "./window.js";
import { discardDifferences, type Writing, writeHunks } from "./write.js";

/** A file's properties are lists of at most one line, so that they are owned in the same way as its text. */
const FACETS = {
  kind: (content) => (content ? [content.mode.slice(0, 3)] : []),
  name: (content) => (content?.path ? [content.path] : []),
  executable: (content) => (content?.mode === MODE.executable ? ["executable"] : []),
  openEnd: (content) => (endsOpen(content) ? ["open"] : []),
  lines: linesOf,
} satisfies Record<string, (content: Content | null) => string[]>;

/** A property of a file, or its text. */
type Facet = keyof typeof FACETS;

/** In the order in which they are looked at. */
export const FACET_NAMES = Object.keys(FACETS) as Facet[];

/** One file in HEAD and on disk at once, with every line that it has had, and who added and removed each. */
export interface Weave extends Record<Facet, Line[]> {
  /** Says which changes are layout. */
  path: string;
  inHead: Content | null;
  onDisk: Content | null;
  splices: Splice[];
  /** By id: the entry at which the working file last had each content. */
  seenAt: Map<string, number>;
  /** The contents without lines that it has had, by the line that stands for each. */
  wholes: Map<string, Content>;
  /** Who made git stop ignoring it. */
  exposedBy?: Author;
  /** The person has said that it is the agent's, whatever it resembles. */
  isVouchedFor?: boolean;
}

/** A file that is as HEAD has it. */
export function cleanWeave(path: string, content: Content | null): Weave {
  const facets = FACET_NAMES.map((facet) => [
    facet,
    FACETS[facet](content).map(
      (text): Line => ({ text, inHead: true, state: PRESENT, committed: undefined }),
    ),
  ]);
  const weave = {
    path,
    inHead: content,
    onDisk: content,
    splices: [],
    seenAt: new Map(),
    wholes: new Map(),
    ...Object.fromEntries(facets),
  };
  return remember(weave, content);
}

/** The lines of all facets. */
export function allLines(weave: Weave): Line[] {
  return ([] as Line[]).concat(...FACET_NAMES.map((facet) => weave[facet]));
}

/** The working file has changed. */
export function write(
  weave: Weave,
  content: Content | null,
  author: Author,
  how?: Pick<Writing, "owner" | "unstashes">,
): void {
  if (sameContent(weave.onDisk, content)) return;
  const writing = { ...how, author, splices: weave.splices };
  for (const facet of FACET_NAMES) {
    const lines = weave[facet];
    if (sameContent(weave.inHead, content)) discardDifferences(lines, writing);
    else if (facet !== "lines" || !writeInWindow(weave, content, writing)) {
      const old = textsOf(lines, "disk");
      const texts = FACETS[facet](content);
      if (sameTexts(old, texts)) continue;
      const hunks = old.length > 0 ? diffLines(old, texts) : [{ start: 0, end: 0, lines: texts }];
      const hasLayout = facet === "lines" && isText(weave.onDisk) && isText(content);
      const pieces = hasLayout ? withBlankLines(lines, findLayout(weave.path, old, texts, hunks)) : hunks;
      weave[facet] = writeHunks(lines, pieces, writing);
    }
  }
  remember(weave, content).onDisk = content;
  if (content) weave.seenAt.set(content.id, author.seq);
}

/** Takes a short cut in a large file, and says whether there was one. Layout can be told only from the top. */
function writeInWindow(weave: Weave, content: Content | null, writing: Writing): boolean {
  const window = findWindow(weave.lines, weave.onDisk, content, writing.author);
  if (!window || writing.unstashes || writing.author.undo !== undefined) return false;
  const { start, end, texts } = window;
  const lines = weave.lines.slice(start, end);
  const old = textsOf(lines, "disk");
  const hunks = diffLines(old, texts);
  if (hunks.some((hunk) => mayHoldLayout(old, hunk))) return false;
  const written = writeHunks(lines, withBlankLines(lines, hunks), writing);
  weave.lines = weave.lines.slice(0, start).concat(written, weave.lines.slice(end));
  return true;
}

/** A blank line amid uncommitted ones is part of their layout. */
function withBlankLines(lines: Line[], pieces: Piece[]): Piece[] {
  let onDisk: Line[] | undefined;
  return pieces.map((piece, index) => {
    const { start, end, lines: texts } = piece;
    if (start !== end || texts.some((text) => text.trim() !== "") || pieces[index - 1]?.end === start)
      return piece;
    onDisk ??= lines.filter(({ state }) => state.onDisk);
    const [above, below] = [onDisk[start - 1], onDisk[start]];
    const isAmid = above && below && differs(above) && differs(below);
    return isAmid ? { start: start - 1, end, lines: [above.text, ...texts], isLayout: true } : piece;
  });
}

/** HEAD has changed. If the working file is about to become `next`, what that owes to the move is nobody's. */
export function moveHead(weave: Weave, content: Content | null, mover: Author, next?: Content | null): void {
  if (sameContent(weave.inHead, content)) return;
  const follows = next !== undefined && !sameContent(weave.onDisk, next);
  for (const facet of FACET_NAMES) {
    const moved = moveHeadLines(weave[facet], FACETS[facet](content), mover);
    weave[facet] = moved.lines;
    if (follows) followHead(moved, FACETS[facet](next), { ...mover, kind: "nobody", claims: [] });
  }
  remember(weave, content).inHead = content;
  if (follows) refresh(weave);
}

/**
 * Puts the index's version in the place of HEAD's, and gives the lines whose present state it shares for certain. Most
 * often it is what the working file once held, whose lines are known without a diff.
 */
export function takeStaged(weave: Weave, staged: Content | null): Set<Line> {
  const stateThen = statesWith(weave, staged);
  for (const line of weave.lines) line.inHead = stateThen?.(line).onDisk ?? line.inHead;
  moveHead(weave, staged, PERSON);
  return new Set(weave.lines.filter((line) => stateThen?.(line) === line.state));
}

/** If the working file has had this content before, gives its lines the states that they had then. */
export function returnTo(weave: Weave, content: Content | null): void {
  const stateThen = statesWith(weave, content);
  if (!stateThen) return;
  for (const line of weave.lines) line.state = stateThen(line);
  refresh(weave);
}

/** Gives each line's state at the time when the working file last had this content, if it has. */
function statesWith({ seenAt, lines }: Weave, content: Content | null): ((line: Line) => State) | undefined {
  const seq = seenAt.get(content?.id ?? "");
  if (seq === undefined) return undefined;
  const stateThen = (line: Line): State => {
    let { state } = line;
    while (state.was && (state.by?.author.seq ?? 0) > seq) state = state.was;
    return state;
  };
  const texts = lines.filter((line) => stateThen(line).onDisk).map(({ text }) => text);
  return sameTexts(texts, linesOf(content)) ? stateThen : undefined;
}

/** Brings `onDisk` into line with the states of the lines. */
export function refresh(weave: Weave): void {
  // A content that is like no other makes the next write look at every facet.
  weave.onDisk = compose(weave, ({ state }) => state.onDisk) ?? null;
  if (!weave.onDisk && allLines(weave).some(({ state }) => state.onDisk))
    weave.onDisk = { mode: MODE.file, id: "" };
}

/** The file that has just the chosen lines. Null is no file, and `undefined` means that they make none. */
export function compose(
  weave: Weave,
  isChosen: (line: Line) => boolean,
  isOpen?: boolean,
): Content | null | undefined {
  const pick = (facet: Facet): string[] => weave[facet].filter(isChosen).map(({ text }) => text);
  const [kinds, names, texts] = [pick("kind"), pick("name"), pick("lines")];
  if (kinds.length === 0) return texts.length === 0 ? null : undefined;
  if (kinds.length > 1 || (weave.name.length > 0 && names.length !== 1)) return undefined;
  const mode =
    kinds[0] === "100" ? MODE[pick("executable").length > 0 ? "executable" : "file"] : `${kinds[0]}000`;
  if (kinds[0] !== "100" || texts.some((text) => text.startsWith(OPAQUE))) {
    const whole = texts.length === 1 ? weave.wholes.get(texts[0] as string) : undefined;
    return whole && { ...whole, mode, path: names[0] };
  }
  const bytes = joinLines(texts, isOpen ?? pick("openEnd").length > 0);
  return { mode, bytes, id: objectId(bytes, (weave.inHead ?? weave.onDisk)?.id), path: names[0] };
}

function remember(weave: Weave, content: Content | null): Weave {
  if (content && !isText(content)) weave.wholes.set(`${OPAQUE}${content.id}`, content);
  return weave;
}
