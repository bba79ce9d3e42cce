import { pathKey } from "@handrail/basics";
import type { Worktree } from "../journal/events.js";
import { withCase } from "../worktree/git.js";
import { stage, unstage } from "./stage.js";

const IGNORING_CASE = { ignoresCase: true, composes: false };

/** On a disk that ignores case, git does not see `mv Readme.md README.md`. This gives the index the new names. */
export async function stageRecased(worktree: Worktree): Promise<void> {
  const git = withCase(worktree, false);
  const strangers = await git.paths(["ls-files", "-z", "--others", "--exclude-standard"]);
  if (strangers.length === 0) return;
  const tracked = await git.paths(["ls-files", "-z"]);
  const byKey = new Map(tracked.map((path) => [pathKey(IGNORING_CASE, path), path]));
  const names = new Set(tracked.flatMap(namesOnTheWay));
  const renames = strangers.flatMap((path) => {
    const old = byKey.get(pathKey(IGNORING_CASE, path));
    if (old === undefined) return [];
    const oldNames = namesOnTheWay(old);
    // A commit with both `Src/a` and `src/b` is checked out into one folder, which is no rename.
    const changed = namesOnTheWay(path).find((name) => !oldNames.includes(name));
    return names.has(changed ?? "") ? [] : [{ old, path }];
  });
  await unstage(
    git,
    renames.map(({ old }) => ({ path: old })),
  );
  await stage(git, renames);
}

function namesOnTheWay(path: string): string[] {
  return [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index));
}
