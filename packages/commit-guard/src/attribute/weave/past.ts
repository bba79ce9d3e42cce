import { PERSON } from "../author.js";
import type { Stasher } from "../timeline/events.js";
import { type Content, linesOf } from "./content.js";
import { moveHead } from "./head.js";
import { differs, type Line, MISSING, type Splice, type State, sameTexts } from "./line.js";
import { refresh, type Weave } from "./weave.js";

// The index and the stash mostly hold what the working file once did, whose lines are known without a diff. A diff of
// the way back could cut them otherwise than that of the way out did.

/** Puts the index's version in the place of HEAD's, and gives the lines whose present state it shares for certain. */
export function takeStaged(weave: Weave, staged: Content | null): Set<Line> {
  const stateThen = statesWith(weave, staged);
  for (const line of weave.lines) line.inHead = stateThen?.(line).onDisk ?? line.inHead;
  moveHead(weave, staged, PERSON);
  return new Set(weave.lines.filter((line) => stateThen?.(line) === line.state));
}

/** Gives the lines the states that they had when the working file last had this content, and says whether it could. */
export function returnTo(weave: Weave, content: Content | null): boolean {
  const stateThen = statesWith(weave, content);
  const isCommittedSince = (line: Line): boolean =>
    line.committed === line.state && stateThen?.(line) !== line.state;
  if (!stateThen || weave.lines.some(isCommittedSince)) return false;
  for (const line of weave.lines) line.state = stateThen(line);
  refresh(weave);
  return true;
}

/** Takes back what the person was seen to discard when a stash entry was made. */
export function unstash(weave: Weave, stasher: Stasher): void {
  const isStashing = ({ author: { kind, seq }, isLayout, born }: Splice): boolean =>
    kind === "person" && seq > stasher.after && seq <= stasher.author.seq && !(isLayout && born > 0);
  for (const line of weave.lines.filter((each) => !differs(each))) {
    let { state } = line;
    while (state.by && state.was && state.was !== MISSING && isStashing(state.by)) state = state.was;
    line.state = state;
  }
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
