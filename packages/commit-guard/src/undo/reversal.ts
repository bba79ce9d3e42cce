import { type FileState, mergeStates, sameState } from "@handrail/worktree-merge";
import { groupBy, mapFiles } from "../checkout/files.js";
import { Reader } from "../snapshot/reader.js";
import { sameVersion, type Version } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { Change, Edit } from "../state/record.js";
import type { Staged } from "./restage.js";
import { planRestaging } from "./staged.js";
import { loadStates, type StateOf } from "./states.js";

/** A change to take back. */
type Reversible = Change & Partial<Pick<Edit, "heads" | "headMove" | "ignored" | "untouched" | "unstaged">>;

/** One file to write. */
export interface Write {
  path: string;
  /** What is there now. */
  found: Version;
  before: FileState;
  after: FileState;
  /** Those that the file had before the change. */
  permissions: number | undefined;
}

/** How to take a list of changes back. */
export interface Reversal {
  writes: Write[];
  restage: Staged[];
  conflicts: string[];
  skipped: string[];
  /** Whether the changes came to anything at all, unlike a stash and its pop. */
  hadEffect: boolean;
}

/** Works out the files without these changes, and with all that was written since. Writes nothing. */
export async function planReversal(ledger: Ledger, changes: Reversible[]): Promise<Reversal> {
  const chains = [
    ...groupBy(
      changes.filter(({ untouched }) => !untouched),
      ({ path }) => path,
    ),
  ].map(([path, chain]) => ({
    path,
    chain: joinChain(chain),
  }));
  const versionsOf = ({ path, before, after, headMove }: Reversible) =>
    [before, after, ...(headMove ? [headMove.from, headMove.to] : [])].map((version) => ({ path, version }));
  const stateOf = await loadStates(ledger, changes.flatMap(versionsOf));
  const reader = new Reader(ledger, ledger.checkout.maxFileBytes);
  const reversal: Reversal = { writes: [], restage: [], conflicts: [], skipped: [], hadEffect: false };

  await mapFiles(chains, async ({ path, chain }) => {
    const spans = [];
    for (const change of chain) spans.push(await spanOf(stateOf, change));
    const effective = spans.filter((span) => !span || !sameState(span.before, span.after));
    if (effective.length === 0) return;
    const isIncidental = chain.every(({ ignored }) => ignored);
    reversal.hadEffect = true;
    const found = await reader.read(path);
    const before = await stateOf(path, found);
    const known = effective.filter((span) => span !== undefined);
    // A file that we could not bring back is never overwritten or removed.
    if (!before || known.length < effective.length) return void reversal.skipped.push(path);
    const after = known.reduceRight<FileState | null>(
      (state, span) => state && mergeStates(span.after, state, span.before),
      before,
    );
    const first = chain[0]?.before;
    if (!after) reversal[isIncidental ? "skipped" : "conflicts"].push(path);
    else if (!sameState(before, after)) {
      reversal.writes.push({
        path,
        found,
        before,
        after,
        permissions: first?.kind === "stored" ? first.permissions : undefined,
      });
    }
  });
  const { restage, lost } = await planRestaging(ledger, changes);
  return {
    ...reversal,
    restage,
    skipped: [...new Set([...reversal.skipped, ...lost])],
    hadEffect: reversal.hadEffect || restage.length + lost.length > 0,
  };
}

/** Joins changes between which nobody else wrote, so that the states in between play no part. */
function joinChain(chain: Reversible[]): Reversible[] {
  const joined: Reversible[] = [];
  for (const change of chain) {
    const last = joined.at(-1);
    const follows = last && !last.headMove && !change.headMove && sameVersion(last.after, change.before);
    if (follows) joined[joined.length - 1] = { ...last, after: change.after };
    else joined.push(change);
  }
  return joined.filter(({ before, after }) => !sameVersion(before, after));
}

/** The file before and after a change, with what a move of HEAD brought on both sides, since that is not the agent's. */
async function spanOf(
  stateOf: StateOf,
  change: Reversible,
): Promise<{ before: FileState; after: FileState } | undefined> {
  const { path, headMove } = change;
  const after = await stateOf(path, change.after);
  const before = await stateOf(path, change.before, after);
  if (!before || !after) return undefined;
  const from = headMove && (await stateOf(path, headMove.from, after));
  const to = headMove && (await stateOf(path, headMove.to, after));
  if (!from || !to) return { before, after };
  // After `git reset` without `--hard`, the file has stayed as it was.
  const moved = mergeStates(from, after, to);
  if (moved && !sameState(moved, after)) return { before, after };
  return { before: mergeStates(from, before, to) ?? before, after };
}
