import type { Author } from "../attribute/author.js";
import { type Content, isText } from "../attribute/weave/content.js";
import { before, differs, inEffect, type Line, type State } from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import { allLines, takeStaged, type Weave } from "../attribute/weave/weave.js";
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
  takeStaged(weave, staged);
  const ownerIn = ({ inHead, state }: Line): Author => {
    const made = inHead === state.onDisk ? state : before(inEffect(state));
    return made.onDisk === inHead && (made !== state || inHead === state.onDisk) ? ownerOf(made) : stager;
  };
  return [
    ...new Set(
      allLines(weave)
        .filter((line) => line.inHead !== committed.has(line))
        .map(ownerIn),
    ),
  ];
}

/** By turn: whether a file has changes of the turn's that stand uncommitted, and whether a commit has taken some. */
export function fatesOf(weave: Weave): Map<number, Set<"uncommitted" | "committed" | "unclaimed">> {
  const fates = new Map<number, Set<"uncommitted" | "committed" | "unclaimed">>();
  const note = (state: State, isCommitted: boolean): void => {
    const { kind, claims } = ownerOf(state);
    for (const { turn } of inEffect(state).isReversal ? [] : claims)
      fates.set(
        turn,
        (fates.get(turn) ?? new Set()).add(
          kind === "unclaimed" ? kind : isCommitted ? "committed" : "uncommitted",
        ),
      );
  };
  for (const line of allLines(weave)) {
    if (!line.state.by) continue;
    if (differs(line)) note(line.state, false);
    const isCommitted = line.committed?.onDisk === line.inHead;
    for (
      let state = isCommitted ? line.committed : undefined;
      state?.by;
      state = state.was && inEffect(state.was)
    )
      note(state, true);
  }
  return fates;
}
