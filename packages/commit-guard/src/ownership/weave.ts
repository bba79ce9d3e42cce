import { objectId } from "../checkout/objects.js";
import { MODE } from "../snapshot/version.js";
import { advance } from "./advance.js";
import { type Content, endsOpen, linesOf, OPAQUE, sameContent } from "./content.js";
import { involvesAgent, type Line, type Owner, type Side, sameTexts, textsOf, unchanged } from "./line.js";

/** A file's properties are lists of at most one line, so that they are owned in the same way as its text. */
const FACETS = {
  kind: (content) => (content ? [content.mode.slice(0, 3)] : []),
  executable: (content) => (content?.mode === MODE.executable ? ["executable"] : []),
  openEnd: (content) => (endsOpen(content) ? ["open"] : []),
  lines: linesOf,
} satisfies Record<string, (content: Content | null) => string[]>;

type Facet = keyof typeof FACETS;
type Facets = Record<Facet, readonly Line[]>;

/** One file in HEAD and on disk at once, with an owner for every difference between the two. */
export interface Weave extends Facets {
  inHead: Content | null;
  onDisk: Content | null;
}

const FACET_NAMES = Object.keys(FACETS) as Facet[];

function mapFacets(map: (facet: Facet) => readonly Line[]): Facets {
  return Object.fromEntries(FACET_NAMES.map((facet) => [facet, map(facet)])) as Facets;
}

/** A file that is as HEAD has it. */
export function cleanWeave(content: Content | null): Weave {
  return { inHead: content, onDisk: content, ...mapFacets((facet) => FACETS[facet](content).map(unchanged)) };
}

/** The weave after `by` has changed the file in HEAD or on disk. */
export function change(weave: Weave, side: Side, content: Content | null, by: Owner): Weave {
  if (sameContent(weave[side], content)) return weave;
  const next = { ...weave, [side]: content };
  if (sameContent(next.inHead, next.onDisk)) return cleanWeave(content);
  Object.assign(
    next,
    mapFacets((facet) => advance(weave[facet], side, FACETS[facet](content), by)),
  );
  // To delete a file, or to make it anew, changes every line that someone else had changed.
  const isRemade = side === "onDisk" && (weave.onDisk === null) !== (content === null);
  const opposes = (owner: Owner): boolean =>
    owner !== "nobody" && owner !== by && (involvesAgent(owner) || involvesAgent(by));
  return isRemade && [...ownersOf(weave)].some(opposes) ? reassign(next, () => "shared") : next;
}

/** Everyone who owns a difference. */
export function ownersOf(weave: Weave): Set<Owner> {
  const owners = new Set<Owner>();
  for (const facet of FACET_NAMES) for (const { by } of weave[facet]) if (by) owners.add(by);
  return owners;
}

/** The weave with other owners for its differences. */
export function reassign(weave: Weave, ownerOf: (by: Owner, line: Line) => Owner): Weave {
  const reassigned = (line: Line): Line => {
    const by = line.by && ownerOf(line.by, line);
    return by === line.by ? line : { ...line, by };
  };
  return { ...weave, ...mapFacets((facet) => weave[facet].map(reassigned)) };
}

/** HEAD's file with the agent's differences and no others. Null is a deletion. */
export function agentsVersion(weave: Weave): Content | null | "conflict" {
  const { inHead, onDisk } = weave;
  const owners = ownersOf(weave);
  if (owners.has("shared")) return "conflict";
  if (!owners.has("agent")) return inHead;
  if (owners.size === 1) return onDisk;
  // The agent's lines need a file to stand in, and the file must not be somebody else's.
  if (!onDisk || weave.kind.some(({ by }) => by && by !== "agent")) return "conflict";

  const pick = (facet: Facet): Line[] =>
    weave[facet].filter((line) => (line.by === "agent" ? line.onDisk : line.inHead));
  const lines = pick("lines");
  const texts = lines.map(({ text }) => text);
  const isFile = onDisk.mode.startsWith("100");
  const mode = isFile ? MODE[pick("executable").length > 0 ? "executable" : "file"] : onDisk.mode;
  if (texts.some((text) => text.startsWith(OPAQUE))) {
    const whole = [inHead, onDisk].find((content) => sameTexts(linesOf(content), texts));
    return whole ? { ...whole, mode } : "conflict";
  }
  const bytes = Buffer.from(joinLines(weave, lines, pick("openEnd").length > 0), "latin1");
  return { mode, bytes, id: objectId(bytes, onDisk.id.length === 40 ? "sha1" : "sha256") };
}

/** A missing final newline belongs to the line that lacks it. */
function joinLines(weave: Weave, lines: Line[], isOpenByOwner: boolean): string {
  const text = lines.map((line) => line.text).join("");
  const last = lines.at(-1);
  if (!last) return text;
  const isLastIn = (side: Side): boolean => weave.lines.findLast((line) => line[side]) === last;
  const lacksEnding = (side: Side): boolean => isLastIn(side) && textsOf(weave.openEnd, side).length > 0;
  const isOpen = last.inHead
    ? isOpenByOwner && (lacksEnding("inHead") || lacksEnding("onDisk"))
    : lacksEnding("onDisk");
  if (!isOpen) return text;
  const source = (lacksEnding("onDisk") ? weave.onDisk : weave.inHead)?.bytes ?? Buffer.alloc(0);
  const openLength = source.length - source.lastIndexOf("\n") - 1;
  return text.slice(0, text.length - last.text.length + openLength);
}
