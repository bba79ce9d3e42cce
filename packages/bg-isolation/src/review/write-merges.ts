import { decodePath, encodePath } from "@handrail/git-runner";
import { ABSENT, type FileChange, sameState, writeAllOrNothing } from "@handrail/worktree-merge";
import type { ApplyOptions } from "../api/options.js";
import { ignoredIn } from "../worktree/ignored.js";
import type { Merge } from "./merge-file.js";

/** What became of each merge. If any is `blocking`, no file was changed. */
export interface Written {
  paths: string[];
  blocking: Merge[];
  conflicted: Merge[];
  marked: Merge[];
  leftOut: Merge[];
}

const IN_THE_WAY = { reason: "Something else is in its place, or it changed just now.", hunks: [] };

/** Writes the merges into a checkout, all or nothing, but for the conflicts that `options` let pass. */
export async function writeMerges(root: string, merges: Merge[], options: ApplyOptions): Promise<Written> {
  const conflicts = merges.filter(({ conflict }) => conflict);
  const ignored = await ignoredIn(
    root,
    conflicts.map(({ path }) => path),
  );
  const leftOut = conflicts.filter(({ path }) => ignored.has(path));
  const open = conflicts.filter(({ path }) => !ignored.has(path));
  const isMarked = ({ result }: Merge): boolean => options.markers === true && result !== undefined;
  const [marked, unmerged] = [open.filter(isMarked), open.filter((merge) => !isMarked(merge))];
  if (unmerged.length > 0 && !options.skipConflicts) {
    return { paths: [], blocking: unmerged, conflicted: [], marked: [], leftOut };
  }

  const writes = [...merges.filter(({ conflict }) => !conflict), ...marked].flatMap(writesOf);
  options.signal?.throwIfAborted();
  const result = await writeAllOrNothing(root, writes);
  if (result.status === "written") {
    return {
      paths: writes.map(({ path }) => decodePath(path)),
      blocking: [],
      conflicted: unmerged,
      marked,
      leftOut,
    };
  }
  // Each round turns at least one more merge into a conflict, which writes nothing.
  const barred = new Set(result.paths.map(decodePath));
  const isBarred = ({ path, renamedTo = path }: Merge): boolean => barred.has(path) || barred.has(renamedTo);
  const again = merges.map((merge) =>
    isBarred(merge) ? { ...merge, result: undefined, conflict: IN_THE_WAY } : merge,
  );
  return writeMerges(root, again, options);
}

function writesOf({ path, renamedTo, yours, result = yours }: Merge): FileChange<Buffer>[] {
  const here = { path: encodePath(path), before: yours };
  if (renamedTo === undefined) return sameState(result, yours) ? [] : [{ ...here, after: result }];
  return [
    { ...here, after: ABSENT },
    { path: encodePath(renamedTo), before: ABSENT, after: result },
  ];
}
