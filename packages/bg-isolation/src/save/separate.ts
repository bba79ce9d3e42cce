import { join } from "node:path";
import type { GitObject } from "@handrail/git-runner";
import { ABSENT, type FileState, mergeStates } from "@handrail/worktree-merge";
import type { Worktree } from "../journal/events.js";
import { adminDir, type Git, inWorktree } from "../worktree/git.js";
import { type Edit, findBorrowed } from "./borrowed.js";
import { diffTrees, GITLINK, indexInfo, readBlobs, type TreeChange, withScratch } from "./trees.js";

/** HEAD's tree with the run's change alone, or the paths that stand in the way of one. */
type Separation = { status: "separated"; tree: string } | { status: "entangled"; paths: string[] };

const SYMLINK = "120000";
const EXECUTABLE = "100755";

/** Moves the run's change from the baseline, which holds the person's edits, onto HEAD, which does not. */
export async function separate(
  worktree: Worktree,
  baseline: string,
  changes: TreeChange[],
): Promise<Separation> {
  const git = inWorktree(worktree);
  const edits = await diffTrees(git, worktree.head, baseline);
  const editAt = new Map(edits.map((edit) => [edit.path, edit]));
  const objects =
    edits.length > 0 ? [...edits, ...changes].flatMap(({ before, after }) => [before, after]) : [];
  const blobs = await readBlobs(git, objects);
  const contentOf = (object: GitObject | null): Buffer => blobs.get(object?.id ?? "") ?? Buffer.alloc(0);
  const stateOf = (object: GitObject | null): FileState => toState(object, contentOf(object));

  const onHead: TreeChange[] = [];
  const entangled: string[] = [];
  for (const change of changes) {
    const edit = editAt.get(change.path);
    const merged = edit && mergeStates(stateOf(change.before), stateOf(edit.before), stateOf(change.after));
    if (!edit) onHead.push(change);
    else if (!merged || change.after?.mode === GITLINK) entangled.push(change.path);
    else onHead.push({ path: change.path, before: edit.before, after: await store(git, merged, blobs) });
  }
  const toEdit = ({ path, before, after }: TreeChange): Edit => ({
    path,
    before: contentOf(before),
    after: contentOf(after),
  });
  const borrowed = findBorrowed(edits.map(toEdit), changes.map(toEdit), onHead.map(toEdit));
  if (entangled.length + borrowed.length > 0)
    return { status: "entangled", paths: [...entangled, ...borrowed] };

  const tree = await writeTree(git, worktree, onHead);
  // A new file displaces a file or folder in its way. If the person made that room, their deletion would come along.
  const planned = new Set(onHead.map(({ path }) => path));
  const displaced = (await diffTrees(git, worktree.head, tree))
    .map(({ path }) => path)
    .filter((path) => !planned.has(path));
  return displaced.length > 0 ? { status: "entangled", paths: displaced } : { status: "separated", tree };
}

function toState(object: GitObject | null, content: Buffer): FileState {
  if (!object) return ABSENT;
  if (object.mode === SYMLINK) return { kind: "symlink", target: content };
  return { kind: "file", content, executable: object.mode === EXECUTABLE };
}

async function store(git: Git, state: FileState, blobs: Map<string, Buffer>): Promise<GitObject | null> {
  if (state.kind === "absent") return null;
  const input = state.kind === "file" ? state.content : state.target;
  const id = await git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input });
  blobs.set(id, input);
  if (state.kind === "symlink") return { mode: SYMLINK, id };
  return { mode: state.executable ? EXECUTABLE : "100644", id };
}

function writeTree(git: Git, worktree: Worktree, changes: TreeChange[]): Promise<string> {
  return withScratch(async (dir) => {
    const env = { GIT_INDEX_FILE: join(dir, "index") };
    const input = indexInfo(
      changes.map(({ path, after }) => [path, after]),
      worktree.head,
    );
    await git.bytes(["read-tree", worktree.head], { env });
    await git.bytes(["update-index", "--replace", "-z", "--index-info"], { env, input });
    return git.text(["write-tree"], { env });
  }, adminDir(worktree));
}
