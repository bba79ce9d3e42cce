import type { Author } from "../attribute/author.js";
import { type Content, isText } from "../attribute/weave/content.js";
import { before, differs, inEffect, type Line, type State } from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import { takeStaged } from "../attribute/weave/past.js";
import { allLines, type Weave } from "../attribute/weave/weave.js";
import { groupBy } from "../checkout/files.js";
import type { BlameRange, Owner, Share } from "../results.js";

/** An author's kind, as the caller gets it. */
export function kindOf({ kind }: Author): Owner {
  return kind === "nobody" ? "person" : kind;
}

/** An owner as the caller gets it. */
export function describeOwner(owner: Author): { owner: Owner; id?: string; turn?: number } {
  const [claim] = owner.kind === "agent" ? owner.claims : [];
  return { owner: kindOf(owner), ...(claim && { id: claim.agent, turn: claim.turn }) };
}

/** The uncommitted lines of the working file, by owner. */
export function blameOf(weave: Weave): BlameRange[] {
  const ranges: BlameRange[] = [];
  for (const [index, line] of isText(weave.onDisk)
    ? weave.lines.filter(({ state }) => state.onDisk).entries()
    : []) {
    if (line.inHead) continue;
    const author = ownerOf(line.state);
    const range: BlameRange = {
      start: index + 1,
      end: index + 1,
      ...describeOwner(author),
      ...(author.isPresumed && { presumed: true }),
    };
    const last = ranges.at(-1);
    if (
      last?.end === index &&
      last.owner === range.owner &&
      last.turn === range.turn &&
      last.presumed === range.presumed
    )
      last.end++;
    else ranges.push(range);
  }
  return ranges;
}

/** The owners of a file's differences. */
export function ownersIn(weave: Weave): Author[] {
  return [
    ...new Set(
      allLines(weave)
        .filter(differs)
        .map(({ state }) => ownerOf(state)),
    ),
  ];
}

/** Owners as the caller gets them: each agent once, with its turns. */
export function sharesOf(owners: Author[]): Share[] {
  const each = owners.flatMap((owner) =>
    (owner.kind === "agent" ? owner.claims : [undefined]).map((claim) => ({ owner, claim })),
  );
  return [...groupBy(each, ({ owner, claim }) => `${kindOf(owner)} ${claim?.agent ?? ""}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => {
      const { owner, claim } = group[0] as (typeof each)[number];
      const turns = [...new Set(group.map((one) => one.claim?.turn ?? 0))].sort((a, b) => a - b);
      const isPresumed = group.some((one) => one.owner.isPresumed);
      return {
        owner: kindOf(owner),
        ...(claim && { id: claim.agent, turns }),
        ...(isPresumed && { presumed: true as const }),
      };
    });
}

/** The owners of what is staged. Lines that were never on disk are the stager's. It uses the weave up. */
export function stagedOwners(weave: Weave, staged: Content | null, stager: Author): Author[] {
  const committed = new Set(allLines(weave).filter(({ inHead }) => inHead));
  // Owners depend on what HEAD has, so they are asked for before the index takes its place.
  const ownerIfStaged = ({ inHead, state }: Line): Author => {
    const made = state.onDisk === inHead ? before(inEffect(state)) : state;
    return made.onDisk === inHead ? stager : ownerOf(made);
  };
  const owners = new Map(allLines(weave).map((line) => [line, ownerIfStaged(line)]));
  takeStaged(weave, staged);
  const differing = allLines(weave).filter((line) => line.inHead !== committed.has(line));
  return [...new Set(differing.map((line) => owners.get(line) ?? stager))];
}

/** What has become of a turn's change. */
export type Fate = "uncommitted" | "committed" | "unclaimed";

/** By turn: whether a file has changes of the turn's that stand uncommitted, and whether a commit has taken some. */
export function fatesOf(weave: Weave): Map<number, Set<Fate>> {
  const fates = new Map<number, Set<Fate>>();
  const note = ({ kind, claims }: Author, fate: Fate): void => {
    for (const { turn } of claims)
      fates.set(turn, (fates.get(turn) ?? new Set()).add(kind === "unclaimed" ? kind : fate));
  };
  for (const line of allLines(weave).filter(({ state }) => state.by)) {
    if (differs(line) && !inEffect(line.state).isReversal) note(ownerOf(line.state), "uncommitted");
    for (const state of committedStates(line)) {
      note(ownerOf(state), "committed");
      // To have laid a line out is work too, whoever owns it.
      if (state.by?.isLayout && state.by.author.undo === undefined) note(state.by.author, "committed");
    }
  }
  return fates;
}

/** The states that led to what HEAD has of a line, but for those of undos. */
function committedStates({ committed, inHead }: Line): State[] {
  const states: State[] = [];
  for (
    let state = committed?.onDisk === inHead ? committed : undefined;
    state?.by;
    state = state.was && inEffect(state.was)
  )
    if (!state.isReversal) states.push(state);
  return states;
}
