import { dirname } from "node:path/posix";
import { gitDirNamedBy } from "@handrail/basics";
import type { Disk } from "./disk.js";
import { isSame, joinPath } from "./paths.js";

/** The top folder of the nearest checkout at or above a path, as git would discover it. */
export async function checkoutAt(disk: Disk, path: string): Promise<string | undefined> {
  for (let folder = (await disk.find(path)).path; folder.startsWith("/"); folder = dirname(folder)) {
    if ((await disk.kindOf(joinPath(folder, ".git"))) !== "absent") return folder;
    if (folder === "/" || disk.isCeiling(dirname(folder))) break;
  }
  return undefined;
}

/** Follows a `.git` file to the folder that it names. */
export async function followGitFile(disk: Disk, path: string): Promise<string> {
  const target = gitDirNamedBy((await disk.read(path)) ?? "");
  return (await disk.find(target ? joinPath(dirname(path), target) : path)).path;
}

/** The git folder of a checkout. */
export function gitDirOf(disk: Disk, top: string): Promise<string> {
  return followGitFile(disk, joinPath(top, ".git"));
}

/** The git folder that a checkout shares with its linked worktrees. */
export async function commonDirOf(disk: Disk, top: string): Promise<string> {
  const gitDir = await gitDirOf(disk, top);
  const common = (await disk.read(`${gitDir}/commondir`))?.trim() ?? "";
  return (await disk.find(joinPath(gitDir, common))).path;
}

/** The folders of the linked worktrees of a checkout's repository. */
export async function worktreesOf(disk: Disk, top: string): Promise<string[]> {
  const folder = `${await commonDirOf(disk, top)}/worktrees`;
  const worktrees: string[] = [];
  for (const name of await disk.list(folder)) {
    const gitFile = await disk.read(`${folder}/${name}/gitdir`);
    if (gitFile) worktrees.push(dirname(joinPath(`${folder}/${name}`, gitFile.trim())));
  }
  return worktrees;
}

/** The values of a key in a git configuration file, whatever their section. */
export async function settingsIn(disk: Disk, file: string, key: string): Promise<string[]> {
  const lines = ((await disk.read(file)) ?? "").matchAll(new RegExp(`^[ \\t]*${key}[ \\t]*=(.*)`, "gim"));
  return [...lines].map(([, value = ""]) => bareValue(value));
}

/** A value without its quotes, and without a comment after it. */
function bareValue(value: string): string {
  const escapeQuotedOrComment = /(\\.)|"((?:\\.|[^"\\])*)"|[#;].*/g;
  return value.replace(escapeQuotedOrComment, "$1$2").trim();
}

/** The folders of a checkout's submodules. */
export async function submodulesOf(disk: Disk, top: string): Promise<string[]> {
  return (await settingsIn(disk, joinPath(top, ".gitmodules"), "path")).map((path) => joinPath(top, path));
}

/** A checkout, then the checkout that it is a submodule of, and so on outwards. */
export async function withSuperprojects(disk: Disk, top: string): Promise<string[]> {
  const outer = top === "/" ? undefined : await checkoutAt(disk, dirname(top));
  if (!outer || !(await submodulesOf(disk, outer)).some((path) => isSame(path, top))) return [top];
  return [top, ...(await withSuperprojects(disk, outer))];
}
