import { dirname } from "node:path/posix";
import { checkoutAt, submodulesOf } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import { isSame, joinPath } from "../disk/paths.js";
import { pathVariable, workTreeOf } from "../git/call.js";
import { borrowedIndex, checkoutOfGitDir } from "../git/index-file.js";
import type { State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { affects, type Evidence } from "../verdict/targets.js";

/** A folder of a checkout that a call of git acts on. */
export interface Place {
  folder: string;
  /** The call's pathspecs start from this folder, and it acts on no other checkout. */
  exact: boolean;
  /** The call uses this checkout's index, and the files of another folder. */
  indexOnly?: boolean;
}

/** Whether a folder is in a checkout that is there now. One that the command makes holds nobody's work. */
async function isInRealCheckout(folder: string, disk: Disk): Promise<boolean> {
  const top = await checkoutAt(disk, folder);
  if (!top || ((await disk.kindOf(folder)) !== "folder" && !disk.uncertain)) return false;
  const { path, entry } = await disk.find(joinPath(top, ".git"));
  return entry.source === path;
}

/** The checkouts that a call acts on: several where its variables point the files, refs and index apart. */
export async function placesOf(
  state: State,
  suspects: readonly string[],
  evidence: Evidence,
): Promise<Place[]> {
  const { disk } = evidence;
  const gitDir = pathVariable(state, "GIT_DIR");
  const workTree = await workTreeOf(state, disk);
  const named = [
    workTree,
    gitDir ? (gitDir.includes(UNKNOWN) ? gitDir : await checkoutOfGitDir(gitDir, disk)) : state.cwd,
    await borrowedIndex(state, disk),
  ].filter((path) => path !== undefined);
  const exact = named.every((path) => isSame(path, state.cwd));
  const places = new Map<string, Place>();
  for (const path of new Set(named)) {
    if (path.includes(UNKNOWN)) {
      const known = dirname(path.slice(0, path.indexOf(UNKNOWN) + 1));
      const around =
        known.startsWith("/") && (await isInRealCheckout(known, disk))
          ? await checkoutAt(disk, known)
          : undefined;
      if (around) places.set(around, { folder: around, exact: false });
      for (const folder of suspects) {
        const effect = await affects(folder, { kind: "rewrite", operation: "git", path }, evidence);
        if (effect !== "no") places.set(folder, { folder, exact: false });
      }
    } else if (await isInRealCheckout(path, disk)) {
      const place = await disk.find(path);
      // A folder that the command makes first is not there for git to be asked in.
      const isThere = place.entry.source === place.path;
      const folder = isThere ? place.path : ((await checkoutAt(disk, path)) ?? path);
      if (!places.has(folder))
        places.set(folder, { folder, exact: exact && isThere, indexOnly: path !== workTree });
    }
  }
  return [...places.values()];
}

/** The submodules of the checkout around a folder that are checked out. */
export async function submodulePlaces(folder: string, disk: Disk): Promise<Place[]> {
  const folders = await submodulesOf(disk, (await checkoutAt(disk, folder)) ?? folder);
  const kinds = await Promise.all(folders.map((each) => disk.kindOf(`${each}/.git`)));
  return folders
    .filter((_, index) => kinds[index] !== "absent")
    .map((each) => ({ folder: each, exact: false }));
}
