import { diffLines, type Hunk, mergeLines } from "@handrail/worktree-merge";
import { objectId } from "../checkout/objects.js";
import { gistsOf, roughGist } from "./layout/gist.js";
import { isSameButLayout } from "./layout/pieces.js";
import { applyHunks } from "./weave/align.js";
import { type Content, endsOpen, isText, joinLines, linesOf } from "./weave/content.js";
import { depthOf, hasWords } from "./weave/line.js";

/** A shorter text turns up inside another by chance. */
const MIN_GIST_LENGTH = 4;

/** A file before and after a step, and a version of it from the stash or the index, with the one that that was made from. */
interface Fetching {
  path: string;
  disk: Content | null;
  next: Content | null;
  base: Content | null;
  parked: Content | null;
  applied: "yes" | "maybe" | undefined;
}

/**
 * The contents that the file went through as the step fetched the parked changes, before it made its own. A deletion
 * or a mode has no text to know it by, so it is sure only from a stash entry that is known to have been applied.
 */
export function findFetched(fetching: Fetching): { content: Content | null; isSure: boolean }[] {
  const { disk, next, base, parked, applied } = fetching;
  if (!parked || !next)
    return !parked && !next && applied ? [{ content: null, isSure: applied === "yes" }] : [];
  const text = parked.id === base?.id ? undefined : fetchedText(fetching, parked, next);
  const steps = text ? [{ content: text, isSure: true }] : [];
  const latest = text ?? disk;
  const hasMode = base && base.mode !== parked.mode && next.mode === parked.mode && (applied || text);
  if (latest && hasMode)
    steps.push({ content: { ...latest, mode: parked.mode }, isSure: applied === "yes" || !!text });
  return steps;
}

/** A formatter may have run since. */
function holds(lines: string[], text: string): boolean {
  const gist = roughGist(text);
  const gists = lines.map(roughGist);
  if (lines.includes(text) || (gist !== "" && gists.includes(gist))) return true;
  return gist.length >= MIN_GIST_LENGTH && gists.join("").includes(gist);
}

/** Whether a text's gist holds each of the lines, in whichever layout. */
function saysAll(path: string, said: string, lines: string[]): boolean {
  return gistsOf(path, lines).every((gist) => said.includes(gist));
}

/** Two statements can share an argument, or a line of their bodies, but not most lines or an outermost one. */
function isMoreThanChance(shared: string[], all: string[]): boolean {
  const top = all.reduce((least, text) => Math.min(least, depthOf(text)), Number.POSITIVE_INFINITY);
  return shared.length * 2 > all.length || shared.some((text) => depthOf(text) === top);
}

function fetchedText(
  { path, disk, base, applied }: Fetching,
  parked: Content,
  next: Content,
): Content | undefined {
  const whole = { ...parked, mode: disk?.mode ?? parked.mode, path: next.path };
  if (!isText(parked) || !isText(next) || !isText(disk)) {
    const [lines, arrived] = [linesOf(parked).filter((text) => hasWords({ text })), new Set(linesOf(next))];
    const hasArrived = lines.filter((text) => arrived.has(text)).length * 2 >= Math.max(1, lines.length);
    return parked.id === next.id || (!disk && (hasArrived || applied === "yes")) ? whole : undefined;
  }
  const merged = isText(base) ? mergeLines(base.bytes, disk.bytes, parked.bytes, { strict: true }) : null;
  const [old, committed] = [linesOf(disk), new Set(linesOf(base))];
  // A formatter fetches nothing: the lines that it lays out were there already.
  const made = diffLines(old, linesOf(next)).filter(
    ({ start, end, lines }) => applied || !isSameButLayout(path, old.slice(start, end), lines),
  );
  let said: string | undefined;
  const isKept = (lines: string[]): boolean => {
    said ??= gistsOf(path, linesOf(next)).join("");
    return saysAll(path, said, lines);
  };
  const hasArrived = ({ start, end, lines }: Hunk): boolean => {
    // Nor has anything arrived where the lines stood before, and all that stood there still does.
    const stood = old.slice(start, end);
    const isOld = stood.length > 0 && saysAll(path, gistsOf(path, stood).join(""), lines);
    const near = made.filter((hunk) => hunk.start <= end && hunk.end >= start);
    const isStashedLayout = applied && lines.every((text) => near.some((hunk) => hunk.lines.includes(text)));
    if (isOld && isKept(stood) && !isStashedLayout) return false;
    const fresh = lines.filter((text) => hasWords({ text }) && (merged || !committed.has(text)));
    const telling = fresh.length > 0 || !merged ? fresh : lines;
    const held = telling.filter((text) => near.some((hunk) => holds(hunk.lines, text)));
    if (telling.length > 0) return applied ? held.length > 0 : isMoreThanChance(held, telling);
    return (
      merged !== null &&
      near.some((hunk) => hunk.start <= start && hunk.end >= end && (applied || hunk.lines.length === 0))
    );
  };
  const arrived = diffLines(old, linesOf({ ...parked, bytes: merged ?? parked.bytes })).filter(hasArrived);
  if (
    arrived.length === 0 ||
    (!applied && arrived.every(({ lines }) => lines.length === 0) && parked.id !== next.id)
  )
    return undefined;
  const isOpen = endsOpen(endsOpen(parked) === endsOpen(next) ? next : disk);
  const bytes = joinLines(applyHunks(old, arrived), isOpen);
  return { ...whole, bytes, id: objectId(bytes, next.id) };
}
