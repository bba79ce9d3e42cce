import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { decodePath, encodePath, type GitObject } from "@handrail/git-runner";
import type { Git } from "../worktree/git.js";

/** The mode of a submodule in a tree. */
export const GITLINK = "160000";

/** A path that two trees hold differently. */
export interface TreeChange {
  path: string;
  before: GitObject | null;
  after: GitObject | null;
}

/** What to put at a path of an index, or `null` to take the path out. */
export type Entry = [path: string, object: GitObject | null];

/** The id of a commit's tree. */
export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(["rev-parse", `${commit}^{tree}`]);
}

/** The paths in which two trees or commits differ. */
export async function diffTrees(git: Git, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to];
  const records = decodePath(await git.bytes(args)).matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g);
  return [...records].map(([, oldMode = "", newMode = "", oldId = "", newId = "", path = ""]) => ({
    path,
    before: Number(oldMode) ? { mode: oldMode, id: oldId } : null,
    after: Number(newMode) ? { mode: newMode, id: newId } : null,
  }));
}

/** The content of blobs by id, from one git call. */
export async function readBlobs(git: Git, objects: (GitObject | null)[]): Promise<Map<string, Buffer>> {
  const ids = new Set(objects.flatMap((object) => (object && object.mode !== GITLINK ? [object.id] : [])));
  const blobs = new Map<string, Buffer>();
  if (ids.size === 0) return blobs;
  const output = await git.bytes(["cat-file", "--batch=%(objectsize)"], {
    input: `${[...ids].join("\n")}\n`,
  });
  let position = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", position) + 1;
    const size = Number(output.toString("latin1", position, start));
    if (Number.isNaN(size)) throw new Error(`The repository has lost the object ${id}.`);
    blobs.set(id, output.subarray(start, start + size));
    position = start + size + 1;
  }
  return blobs;
}

/** The input of `update-index -z --index-info`. `anyId` gives the length of the repository's ids. */
export function indexInfo(entries: Entry[], anyId: string): Buffer {
  const removal = `0 ${"0".repeat(anyId.length)}`;
  const lines = entries.map(
    ([path, object]) => `${object ? `${object.mode} ${object.id}` : removal}\t${path}\0`,
  );
  return encodePath(lines.join(""));
}

/** The tree of `target` with the `after` of each change. Its index is built below `scratch`. */
export function writeTree(git: Git, scratch: string, target: string, changes: TreeChange[]): Promise<string> {
  const input = indexInfo(
    changes.map(({ path, after }) => [path, after]),
    target,
  );
  return withScratch(scratch, async (dir) => {
    const env = { GIT_INDEX_FILE: join(dir, "index") };
    await git.bytes(["read-tree", target], { env });
    await git.bytes(["update-index", "--replace", "-z", "--index-info"], { env, input });
    return git.text(["write-tree"], { env });
  });
}

/** Runs `action` with a private folder below `parent`, which is removed afterwards. */
export async function withScratch<T>(parent: string, action: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(parent, "handrail-"));
  try {
    return await action(dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
