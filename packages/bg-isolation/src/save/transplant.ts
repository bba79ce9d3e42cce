import type { GitObject } from "@handrail/git-runner";
import { ABSENT, type FileState, mergeStates } from "@handrail/worktree-merge";
import type { Worktree } from "../journal/events.js";
import { adminDir, type Git, inWorktree } from "../worktree/git.js";
import { diffTrees, GITLINK, readBlobs, type TreeChange, writeTree } from "./trees.js";

/** A tree with a change made to it. */
interface Transplant {
  tree: string;
  /** What was changed in the target. */
  made: TreeChange[];
  /** Paths that did not merge. They are as the target has them. */
  conflicts: string[];
  /** Paths of the target that are gone because a new file or folder needed their place. */
  displaced: string[];
}

const SYMLINK = "120000";
const EXECUTABLE = "100755";

/** Makes `changes` to `target`, which differs from their starting point by `drift`. */
export async function transplant(
  worktree: Worktree,
  changes: TreeChange[],
  target: string,
  drift: TreeChange[],
): Promise<Transplant> {
  const git = inWorktree(worktree);
  const inTarget = new Map(drift.map(({ path, after }) => [path, after]));
  const versionsOf = ({ path, before, after }: TreeChange): (GitObject | null)[] => [
    before,
    inTarget.get(path) ?? null,
    after,
  ];
  const contested = changes.filter(({ path }) => inTarget.has(path));
  const blobs = await readBlobs(git, contested.flatMap(versionsOf));

  const made = changes.filter(({ path }) => !inTarget.has(path));
  const conflicts: string[] = [];
  for (const change of contested) {
    const versions = versionsOf(change);
    const [base = ABSENT, ours = ABSENT, theirs = ABSENT] = versions.map((object) => toState(object, blobs));
    const merged = versions.some((object) => object?.mode === GITLINK)
      ? null
      : mergeStates(base, ours, theirs);
    if (merged)
      made.push({ path: change.path, before: versions[1] ?? null, after: await store(git, merged) });
    else conflicts.push(change.path);
  }
  const tree = await writeTree(git, adminDir(worktree), target, made);
  const planned = new Set(made.map(({ path }) => path));
  const displaced = (await diffTrees(git, target, tree))
    .map(({ path }) => path)
    .filter((path) => !planned.has(path));
  return { tree, made, conflicts, displaced };
}

function toState(object: GitObject | null, blobs: Map<string, Buffer>): FileState {
  const content = object && blobs.get(object.id);
  if (!content) return ABSENT;
  if (object.mode === SYMLINK) return { kind: "symlink", target: content };
  return { kind: "file", content, executable: object.mode === EXECUTABLE };
}

async function store(git: Git, state: FileState): Promise<GitObject | null> {
  if (state.kind === "absent") return null;
  const input = state.kind === "file" ? state.content : state.target;
  const id = await git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input });
  if (state.kind === "symlink") return { mode: SYMLINK, id };
  return { mode: state.executable ? EXECUTABLE : "100644", id };
}
