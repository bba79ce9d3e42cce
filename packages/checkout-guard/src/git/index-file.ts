import { basename, dirname } from "node:path/posix";
import { checkoutAt, settingsIn } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import { isSame, joinPath } from "../disk/paths.js";
import type { State } from "../model/state.js";
import { pathVariable, workTreeOf } from "./call.js";

/** The checkout that a git folder belongs to, be it a main one, a linked worktree or a submodule. */
export async function checkoutOfGitDir(gitDir: string, disk: Disk): Promise<string | undefined> {
  const { path } = await disk.find(gitDir);
  if (basename(path) === ".git") return dirname(path);
  const gitFile = (await disk.read(`${path}/gitdir`))?.trim();
  if (gitFile) return dirname(joinPath(path, gitFile));
  const [configured] = await settingsIn(disk, `${path}/config`, "worktree");
  return configured && (await disk.find(joinPath(path, configured))).path;
}

/** The checkout whose index `GIT_INDEX_FILE` makes git use, where git works on the files of another. */
export async function borrowedIndex(state: State, disk: Disk): Promise<string | undefined> {
  const named = pathVariable(state, "GIT_INDEX_FILE");
  const file = named && (await disk.find(named)).path;
  const owner = file && basename(file) === "index" ? await checkoutOfGitDir(dirname(file), disk) : undefined;
  if (!owner) return undefined;
  const own = await checkoutAt(disk, (await workTreeOf(state, disk)) ?? state.cwd);
  return own && isSame(own, owner) ? undefined : owner;
}
