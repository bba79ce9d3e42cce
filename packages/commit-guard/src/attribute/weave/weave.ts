import { objectId } from "../../checkout/objects.js";
import { MODE } from "../../log/version.js";
import type { Author } from "../author.js";
import { type Content, endsOpen, isText, joinLines, linesOf, OPAQUE } from "./content.js";
import { type Line, PRESENT, type Splice } from "./line.js";

/** A file's properties are lists of at most one line, so that they are owned in the same way as its text. */
export const FACETS = {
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

/** Brings `onDisk` into line with the states of the lines. */
export function refresh(weave: Weave): void {
  // A content that is like no other makes the next write look at every facet.
  weave.onDisk = compose(weave, ({ state }) => state.onDisk) ?? null;
  if (!weave.onDisk && allLines(weave).some(({ state }) => state.onDisk))
    weave.onDisk = { mode: MODE.file, id: "" };
}

interface Composing {
  /** Whether the last line has no ending, if that is not as the chosen facets say. */
  isOpen?: boolean;
  textsOf?(chosen: Line[]): string[];
}

/** The file that has just the chosen lines. Null is no file, and `undefined` means that they make none. */
export function compose(
  weave: Weave,
  isChosen: (line: Line) => boolean,
  { isOpen, textsOf = (lines) => lines.map(({ text }) => text) }: Composing = {},
): Content | null | undefined {
  const pick = (facet: Facet): string[] => weave[facet].filter(isChosen).map(({ text }) => text);
  const [kinds, names, texts] = [pick("kind"), pick("name"), textsOf(weave.lines.filter(isChosen))];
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

/** Keeps a content that has no lines to be made from. */
export function remember(weave: Weave, content: Content | null): Weave {
  if (content && !isText(content)) weave.wholes.set(`${OPAQUE}${content.id}`, content);
  return weave;
}
