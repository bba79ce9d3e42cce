import { chmod, mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { whenFree } from "@handrail/basics";
import { decodePath, encodePath, findBlobs, GitError, type IndexEntry } from "@handrail/git-runner";
import { writeAllOrNothing } from "@handrail/worktree-merge";
import type { Dropped } from "../attribute/timeline/events.js";
import type { Checkout } from "../checkout/checkout.js";
import { inspect, mapFiles } from "../checkout/files.js";
import { resolveCommit } from "../checkout/objects.js";
import { onDisk, parentOf, parentsOf } from "../checkout/paths.js";
import type { Log } from "../log/log.js";
import { readHidden } from "../observe/index-file.js";
import { readStashes } from "../observe/stash.js";
import type { Move, Reversal, Write } from "../plan/plans.js";
import { setEntries, setFlags } from "./real-index.js";
import { waitForIndex } from "./refusal.js";

/** Throws unless the index can be written, so that a lock stops an undo while nothing has changed. */
export async function demandIndex(checkout: Checkout): Promise<void> {
  if (await waitForIndex(checkout)) return;
  const message = `${join(checkout.gitDir, "index.lock")} is held. Undo again when the other git process has ended, or remove the lock if none is running.`;
  throw new GitError("LOCK_HELD", message, { args: ["update-index"] });
}

/** Writes all the files or none, and gives the paths that were in the way. A folder older than `since` stays, empty or not. */
export async function writeFiles(
  { root }: Checkout,
  { writes, moves }: { writes: Pick<Write, "path" | "before" | "after" | "permissions">[]; moves: Move[] },
  since: number,
): Promise<string[]> {
  const taken = await mapFiles(moves, async ({ path }) =>
    (await inspect(onDisk(root, path))) ? [path] : [],
  );
  if (taken.flat().length > 0) return taken.flat();
  const emptied = new Set(
    writes.flatMap(({ path, after }) => (after.kind === "absent" ? parentsOf(path) : [])),
  );
  const folders = await mapFiles(emptied, async (path) => ({
    path,
    stats: await inspect(onDisk(root, path)),
  }));
  const result = await writeAllOrNothing(
    root,
    writes.map(({ path, before, after }) => ({ path: encodePath(path), before, after })),
  );
  if (result.status === "conflict") return result.paths.map(decodePath);

  // A secret that the agent deleted must not come back readable by all.
  await mapFiles(writes, async ({ path, before, after, permissions }) => {
    if (before.kind === "file" || after.kind !== "file" || permissions === undefined) return;
    if (((permissions & 0o100) !== 0) === after.executable) await chmod(onDisk(root, path), permissions);
  });
  for (const { path, stats } of folders) {
    const isPersons = stats?.isDirectory() && stats.birthtimeMs > 0 && stats.birthtimeMs < since;
    if (isPersons && !(await inspect(onDisk(root, path))))
      await mkdir(onDisk(root, path), { recursive: true, mode: Number(stats?.mode) & 0o7777 });
  }
  for (const { from, path } of moves) {
    await mkdir(onDisk(root, parentOf(path)), { recursive: true });
    await whenFree(() => rename(onDisk(root, from), onDisk(root, path)));
  }
  return [];
}

/** Puts back the entries of the index and of the stash. */
export async function restoreAround(
  { checkout, store, fold }: Log,
  { staged, stashes }: Reversal,
): Promise<void> {
  const { git } = checkout;
  const idsOf = (entries: IndexEntry[]): string[] => entries.flatMap(({ object }) => object?.id ?? []);
  const inGit = await findBlobs(git, idsOf(staged));
  for (const id of idsOf(staged).filter((each) => !inGit.has(each)))
    await git(["hash-object", "-w", "--no-filters", "--stdin"], { input: await store.get(id) });
  if (staged.length > 0) {
    const hidden = fold.head ? await readHidden(checkout, fold.head) : undefined;
    await waitForIndex(checkout);
    await setEntries(checkout, staged);
    await setFlags(
      checkout,
      staged.map(({ path, object }) => ({ path, flags: object ? hidden?.get(path)?.flags : [] })),
    );
  }
  for (const stash of stashes) await putBack(checkout, stash);
}

/** Git stores an entry only on top, so each newer one is stored again above it, and only then dropped from below. */
async function putBack(checkout: Checkout, entry: Dropped): Promise<void> {
  const run = (...args: string[]): Promise<Buffer> =>
    checkout.git(["stash", ...args], { onParentDeath: "finish" });
  const stashes = await readStashes(checkout);
  const place = stashes.findIndex(({ sha }) => entry.below.includes(sha));
  const newer = place < 0 ? stashes : stashes.slice(0, place);
  await run("store", "-q", "-m", entry.message, entry.sha);
  for (const { sha, message } of newer.toReversed()) {
    await run("store", "-q", "-m", message, sha);
    const copy = `stash@{${newer.length + 1}}`;
    if ((await resolveCommit(checkout, copy)) === sha) await run("drop", "-q", copy);
  }
}
