import { lstat } from "node:fs/promises";
import { pathKey } from "@handrail/basics";
import { encodePath, findBlobs, readRawDiff } from "@handrail/git-runner";
import {
  ABSENT,
  checkOut,
  type NamedContent,
  pairRenames,
  readState,
  sameState,
} from "@handrail/worktree-merge";
import { bytesOf } from "../save/versions.js";
import { locate } from "../worktree/carry.js";
import type { Git } from "../worktree/git.js";
import type { Sides } from "./merge-file.js";

const ANY_DISK = { ignoresCase: true, composes: true };

/** Joins each file that the run renamed and the person edited into one merge, in place of a deletion and an addition. */
export function withRunsRenames(files: Sides[]): Sides[] {
  const deleted = files.filter(({ base, theirs }) => base.kind === "file" && theirs.kind === "absent");
  if (deleted.every(({ base, yours }) => sameState(base, yours))) return files;
  const added = files.filter(({ base, theirs }) => base.kind === "absent" && theirs.kind === "file");
  // A name that only changed its case is the same file, however much else changed.
  const byKey = new Map(added.map(({ path }) => [pathKey(ANY_DISK, path), path]));
  const recased = new Map(deleted.map(({ path }) => [path, byKey.get(pathKey(ANY_DISK, path))]));
  const claimed = new Set(recased.values());
  const pairs = pairRenames(
    deleted
      .filter(({ path }) => !recased.get(path))
      .map(({ path, base }) => ({ path, content: bytesOf(base) })),
    added
      .filter(({ path }) => !claimed.has(path))
      .map(({ path, theirs }) => ({ path, content: bytesOf(theirs) })),
  );
  const joined = new Map(files.map((file) => [file.path, file]));
  for (const old of deleted) {
    const next = joined.get(recased.get(old.path) ?? pairs.get(old.path) ?? "");
    if (!next || (old.yours.kind === "absent") === (next.yours.kind === "absent")) continue;
    const hasOldName = old.yours.kind !== "absent";
    joined.delete(hasOldName ? next.path : old.path);
    if (hasOldName) joined.set(old.path, { ...old, theirs: next.theirs, renamedTo: next.path });
    else joined.set(next.path, { ...next, base: old.base });
  }
  return [...joined.values()];
}

/** Sends the run's edit of each file that the person has renamed, committed or not, to its new name. */
export async function withPersonsRenames(
  git: Git,
  root: string,
  baseline: string,
  files: Sides[],
): Promise<Sides[]> {
  const lost = files.filter(
    ({ base, yours, theirs }) => base.kind === "file" && yours.kind === "absent" && theirs.kind === "file",
  );
  if (lost.length === 0) return files;
  const touched = new Set(files.map(({ path }) => path));
  const drift = (await readRawDiff(git.bytes, ["diff-index", baseline])).filter(
    ({ path }) => !touched.has(path),
  );
  const untracked = await git.paths(["ls-files", "-z", "--others", "--exclude-standard"]);
  const carried = await findBlobs(
    git.bytes,
    untracked.map((path) => `${baseline}:${path}`),
  );
  const news = [
    ...drift.filter(({ before }) => !before).map(({ path }) => path),
    ...untracked.filter((path) => !touched.has(path) && !carried.has(`${baseline}:${path}`)),
  ];
  const deleted = lost.map(({ path, base }) => ({ path, content: bytesOf(base) }));
  const added = await readOfLikeSize(root, news, deleted);
  if (added.length === 0) return files;
  // A new file may be more like another one that is gone.
  const stillThere = new Set(untracked);
  const gone = drift.filter(({ path, after }) => !after && !stillThere.has(path));
  const states = await checkOut(
    git.bytes,
    gone.map(({ path, before }) => ({ path, object: before })),
  );
  const rivals = gone.map(({ path }, index) => ({ path, content: bytesOf(states[index] ?? ABSENT) }));
  const pairs = pairRenames([...deleted, ...rivals], added);
  return Promise.all(
    files.map(async (file) => {
      const path = pairs.get(file.path);
      return path ? { ...file, path, yours: await readState(root, encodePath(path)) } : file;
    }),
  );
}

/** Files that are half the same differ at most twofold in size, which spares reading a data set. */
async function readOfLikeSize(root: string, paths: string[], like: NamedContent[]): Promise<NamedContent[]> {
  const files: NamedContent[] = [];
  for (const path of paths) {
    const size = (await lstat(locate(root, path)).catch(() => undefined))?.size ?? 0;
    if (!like.some(({ content: { length } }) => size <= 2 * length && length <= 2 * size)) continue;
    const state = await readState(root, encodePath(path)).catch(() => ABSENT);
    if (state.kind === "file") files.push({ path, content: state.content });
  }
  return files;
}
