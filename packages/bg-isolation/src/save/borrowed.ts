import { createHash } from "node:crypto";
import type { GitObject, TreeChange } from "@handrail/git-runner";
import { findCopies, isBinary, type Original, type Suspect, splitLines } from "@handrail/worktree-merge";
import type { Git } from "../worktree/git.js";
import { readVersions } from "./versions.js";

/** Three changes: the person's uncommitted one, the run's on top of it, and the run's as it would be on its branch. */
interface Changes {
  person: TreeChange[];
  run: TreeChange[];
  branch: TreeChange[];
}

/** Larger files are compared whole. */
const MAX_LINE_COMPARED_BYTES = 4 * 1024 * 1024;

/** The files of the branch that hold the person's uncommitted content in a new place. */
export async function findBorrowed(
  git: Git,
  head: string,
  { person, run, branch }: Changes,
): Promise<string[]> {
  const { contentOf } = await readVersions(git, [...person, ...run, ...branch]);
  const linesOf = (path: string, object: GitObject | null): string[] =>
    comparedLines(contentOf(path, object));
  const gained = (path: string, before: GitObject | null, after: GitObject | null): string[] => {
    const old = new Set(linesOf(path, before));
    return linesOf(path, after).filter((line) => !old.has(line));
  };
  const byRun = new Map(run.map((change) => [change.path, change]));
  const originals = person
    .filter(({ before, after }) => after && after.id !== before?.id)
    .map(({ path, before, after }): Original => {
      const change = byRun.get(path);
      return {
        path,
        key: keyOf(contentOf(path, after)),
        lines: linesOf(path, after),
        others: linesOf(path, before),
        taken: change && gained(path, change.after, change.before),
        isGone: change?.after === null,
      };
    });
  const suspects = branch.map(
    ({ path, before, after }): Suspect => ({
      path,
      key: keyOf(contentOf(path, after)),
      // A file that is overwritten with one of the person's is as much a copy as a new one.
      isNew: before === null || gained(path, after, before).length === linesOf(path, before).length,
      added: gained(path, before, after),
    }),
  );
  return findCopies({ git: git.bytes, head }, suspects, originals);
}

function comparedLines(content: Buffer): string[] {
  return content.length > MAX_LINE_COMPARED_BYTES || isBinary(content) ? [] : splitLines(content);
}

function keyOf(content: Buffer): string | undefined {
  return content.length === 0 ? undefined : createHash("sha256").update(content).digest("hex");
}
