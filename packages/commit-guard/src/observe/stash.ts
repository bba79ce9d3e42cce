import { join } from "node:path";
import { decodePath, type GitObject } from "@handrail/git-runner";
import { askGit, type Checkout } from "../checkout/checkout.js";
import { groupBy, inspect } from "../checkout/files.js";
import type { Sighting, Stash, Stashed } from "../log/entry.js";
import type { Log } from "../log/log.js";
import { contentKey } from "../log/version.js";
import { usesReftable } from "./refs.js";

const RECORD = /([\da-f]{40,})\0|:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;

/** The whole stash, the newest entry first. */
export async function readStashes(checkout: Checkout): Promise<Stash[]> {
  // Most checkouts have no stash, which spares each step two runs of git.
  const mayHaveOne = await Promise.all([
    inspect(join(checkout.commonDir, "logs/refs/stash")),
    usesReftable(checkout),
  ]);
  if (!mayHaveOne.some(Boolean)) return [];
  const args = [
    "log",
    "-g",
    "--no-show-signature",
    "--no-color",
    "--format=%H %P%x09%gs",
    "refs/stash",
    "--",
  ];
  const list = await askGit(checkout, args, { allowExitCodes: [128] });
  return Array.from(
    list.matchAll(/^(\w+) ([\w ]*)\t(.*)$/gm),
    ([, sha = "", parents = "", message = ""]) => ({
      sha,
      parents: parents.split(" "),
      message,
    }),
  );
}

/** Notes on each changed file what the stash held for it, and keeps that, since a popped entry may soon be pruned. */
export async function noteStashed(
  { checkout, fold, store }: Log,
  changed: Map<string, Sighting>,
  now: { stashes: Stash[]; isDirty(path: string): boolean },
): Promise<void> {
  if (changed.size === 0 || fold.stashes.length === 0) return;
  const kept: string[] = [];
  for (const [stash, files] of groupBy(
    await readStashedFiles(checkout, fold.stashes),
    ({ stash }) => stash,
  )) {
    const isBack = ({ path, base, object }: Stashed & { path: string }): boolean => {
      const disk = changed.get(path)?.disk;
      return disk !== undefined && object?.id !== base?.id && object?.id === contentKey(disk);
    };
    const isApplied = !now.stashes.some(({ sha }) => sha === stash) || files.some(isBack);
    const applied = isApplied ? "yes" : files.every(({ path }) => now.isDirty(path)) ? "maybe" : undefined;
    for (const { path, ...file } of files) {
      const sighting = changed.get(path);
      if (!sighting) continue;
      sighting.stashed = [...(sighting.stashed ?? []), { ...file, applied }];
      if (file.object) kept.push(file.object.id);
    }
  }
  await store.keepBlobs(kept);
}

/** Notes what the first entry since a killed undo holds for the undo's files, for the disk no longer tells how far it got. */
export async function noteStashedSinceUndo(
  { checkout, fold, store }: Log,
  sightings: Map<string, Sighting>,
  stashes: Stash[],
): Promise<void> {
  // The undo may have put old entries back.
  const old = new Set([...fold.stashes.map(({ sha }) => sha), ...(fold.undo?.stashes ?? [])]);
  const first = stashes.findLast(({ sha }) => !old.has(sha));
  if (!fold.undo || !first) return;
  const undone = new Set(fold.undo.files.map(([path]) => path));
  for (const { path, object } of await readStashedFiles(checkout, [first])) {
    const sighting = sightings.get(path);
    if (!sighting || !object || !undone.has(path)) continue;
    sighting.stashedAs = object;
    await store.keepBlobs([object.id]);
  }
}

/** An entry's first parent is its base, and its third holds the untracked files. */
async function readStashedFiles(
  { git }: Checkout,
  stashes: Stash[],
): Promise<(Stashed & { path: string })[]> {
  const owners = new Map(
    stashes.flatMap(({ sha, parents }) => [sha, ...parents.slice(2)].map((each) => [each, sha])),
  );
  const input = stashes.flatMap(({ sha, parents }) => [`${sha} ${parents[0]}`, ...parents.slice(2)]);
  const args = ["diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames"];
  const output = await git(args, { input: `${input.join("\n")}\n`, allowExitCodes: [128] });
  const objectOf = (mode = "", id = ""): GitObject | null => (Number(mode) === 0 ? null : { mode, id });
  let stash = "";
  return [...decodePath(output).matchAll(RECORD)].flatMap(
    ([, commit, oldMode, newMode, oldId, newId, path = ""]) => {
      if (commit) stash = owners.get(commit) ?? "";
      return commit ? [] : { stash, path, base: objectOf(oldMode, oldId), object: objectOf(newMode, newId) };
    },
  );
}
