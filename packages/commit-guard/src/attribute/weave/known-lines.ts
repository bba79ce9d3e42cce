import { diffLines } from "@handrail/worktree-merge";
import { partyOf } from "../author.js";
import { birthOf, depthOf, differs, hasWords, inEffect, type Line, textsOf } from "./line.js";
import { ownerOf } from "./owner.js";

// Among repeated lines a diff may cut a commit otherwise than its changes were cut. So HEAD's new text is first sought
// among the lines that are already known.

/** A search gives up after so many steps for each line. */
const STEPS_PER_LINE = 16;

/** The lines that HEAD must gain or lose to read as `texts`, if it has taken all differences or one party's. */
export function findByParty(lines: Line[], texts: string[]): Line[] | undefined {
  const differing = lines.filter(differs);
  const parties = differing.map(({ state }) => partyOf(ownerOf(state)));
  const choices = [...new Set(parties)].map((party) => differing.filter((_, at) => parties[at] === party));
  return [differing, ...(choices.length > 1 ? choices : [])].find((choice) => {
    const chosen = new Set(choice);
    const kept = lines.filter((line) => line.inHead !== chosen.has(line));
    return kept.length === texts.length && kept.every(({ text }, at) => text === texts[at]);
  });
}

/**
 * The same, if it has taken or given back whole splices, as a commit of one turn or a reset does, or else whole
 * deletions and some of the new statements.
 */
export function findBySplice(lines: Line[], texts: string[]): Line[] | undefined {
  const keys = lines.map(keyOf);
  return search(lines, texts, keys) ?? search(lines, texts, byStatement(lines, keys));
}

/** The keys, with each new line's replaced by the first line of its statement. */
function byStatement(lines: Line[], keys: (object | undefined)[]): (object | undefined)[] {
  let first: Line | undefined;
  return lines.map((line, at) => {
    if (line.inHead || !line.state.onDisk) return keys[at];
    const goesOn =
      keys[at] === keys[at - 1] && (!hasWords(line) || depthOf(line.text) > depthOf(first?.text ?? ""));
    if (!goesOn || !first) first = line;
    return first;
  });
}

/** Guesses for each key that its lines stayed, reads on, and goes back to the last guess when the text does not fit. */
function search(lines: Line[], texts: string[], keys: (object | undefined)[]): Line[] | undefined {
  const hasMoved = new Map<object | undefined, boolean>([[undefined, false]]);
  const guesses: { at: number; read: number }[] = [];
  let [at, read] = [0, 0];
  for (let steps = STEPS_PER_LINE * (lines.length + 1); steps > 0; steps--) {
    const line = lines[at];
    if (!line && read === texts.length) return lines.filter((_, index) => hasMoved.get(keys[index]));
    if (!hasMoved.has(keys[at])) {
      hasMoved.set(keys[at], false);
      guesses.push({ at, read });
    }
    const isInHead = line?.inHead !== hasMoved.get(keys[at]);
    if (line && (!isInHead || line.text === texts[read])) {
      [at, read] = [at + 1, read + Number(isInHead)];
      continue;
    }
    const open = guesses.findLastIndex((guess) => !hasMoved.get(keys[guess.at]));
    const guess = guesses[open];
    if (!guess) return undefined;
    for (const spent of guesses.splice(open + 1)) hasMoved.delete(keys[spent.at]);
    hasMoved.set(keys[guess.at], true);
    ({ at, read } = guess);
  }
  return undefined;
}

/** Whether HEAD has taken every difference, along with changes that were never seen on disk. */
export function hasTakenAll(lines: Line[], texts: string[]): boolean {
  if (!lines.some(differs)) return false;
  const present = lines.filter(({ state }) => state.onDisk);
  const deleted = new Set(lines.filter((line) => line.inHead && differs(line)).map(({ text }) => text));
  return diffLines(textsOf(present, "disk"), texts).every(
    (hunk) =>
      !present.slice(hunk.start, hunk.end).some(differs) && !hunk.lines.some((text) => deleted.has(text)),
  );
}

/** Equal for lines that enter or leave HEAD together. */
function keyOf(line: Line): object | undefined {
  if (differs(line)) return inEffect(line.state).by;
  if (line.committed || line.inHead) return line.committed?.by;
  return birthOf(line);
}
