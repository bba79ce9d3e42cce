import { basename, dirname, relative } from "node:path/posix";
import { checkoutAt, commonDirOf, withSuperprojects } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import { fromCaller, isSame, isWithin, joinPath, toWalk } from "../disk/paths.js";
import type { Action } from "../model/scope.js";
import { UNKNOWN } from "../model/text.js";
import type { Trail } from "../model/trail.js";

/** What a verdict rests on. */
export interface Evidence {
  /** Where the command starts. */
  cwd: string;
  home: string | undefined;
  disk: Disk;
  trail: Trail;
}

/** How many of the paths that a command mentions are followed. With more, any of them may lead anywhere. */
const MAX_LEADS = 500;

async function resolved(disk: Disk, path: string): Promise<string> {
  return (await disk.find(path)).path;
}

/** Whether a path is among the files of `root`: in it or one of its submodules, not in a repository nested there. */
async function belongsTo(root: string, path: string, disk: Disk): Promise<boolean> {
  if (!isWithin(path, root)) return false;
  const top = await checkoutAt(disk, path);
  if (!top) return true;
  // git has no work tree inside a git folder, except in a submodule's, which names its own.
  if (/^\.git(\/|$)(?!modules\/)/.test(relative(top, path))) return false;
  return (await withSuperprojects(disk, top)).some((each) => isWithin(root, each));
}

/** Whether an action at a known path changes the files of `root`. */
async function hits(root: string, { kind, path, reach }: Action, disk: Disk): Promise<boolean> {
  const place = await disk.find(path);
  if (kind === "remove") return isWithin(root, place.path);
  if (kind === "write") return belongsTo(root, place.path, disk);
  if (place.entry.kind !== "folder" && !disk.uncertain) return false;
  if (await belongsTo(root, place.path, disk)) return true;
  // The root may be only a folder, or a submodule, of the checkout that git works on.
  const top = await checkoutAt(disk, place.path);
  if (!isWithin(root, top ?? place.path) || isWithin(place.path, root)) return false;
  const own = await checkoutAt(disk, root);
  if (!top || !own) return reach === "everything";
  const owners = reach === "submodules" ? await withSuperprojects(disk, own) : [own];
  return reach === "everything" || owners.some((owner) => isSame(owner, top));
}

/** Whether a folder is in the root, above it, or a worktree of its repository: a step away from it. */
async function isNear(root: string, folder: string, disk: Disk): Promise<boolean> {
  const path = await resolved(disk, folder);
  if (isWithin(path, root) || isWithin(root, path)) return true;
  const top = await checkoutAt(disk, path);
  return top !== undefined && isWithin(await commonDirOf(disk, top), root);
}

/** Whether the command starts near a root, goes near it or mentions it. `words` are from text that did not parse. */
export async function isPlausible(
  given: string,
  evidence: Evidence,
  words: readonly string[] = [],
): Promise<boolean> {
  const { cwd, home = "~", disk, trail } = evidence;
  const root = await resolved(disk, fromCaller(given));
  const leads = new Set([cwd]);
  for (const mention of [...trail.mentions, { cwd, words }]) {
    trail.spend((1 + mention.words.length) / 8);
    leads.add(mention.cwd);
    for (const word of mention.words.map(toWalk)) {
      if (word.split("/").some((name) => isSame(name, basename(root)))) return true;
      const path = word
        .slice(word.lastIndexOf("=") + 1)
        .replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
      if (/\/.|^\.\.$/.test(path)) leads.add(joinPath(mention.cwd, path));
    }
  }
  if (leads.size > MAX_LEADS) return true;
  for (const lead of leads) if (!lead.includes(UNKNOWN) && (await isNear(root, lead, disk))) return true;
  return false;
}

/** Whether an action changes the files of a root: for sure, perhaps (its path is partly unknown), or not. */
export async function affects(
  given: string,
  action: Action,
  evidence: Evidence,
): Promise<"yes" | "maybe" | "no"> {
  const { disk } = evidence;
  const { path } = action;
  const root = await resolved(disk, fromCaller(given));
  const gap = path.indexOf(UNKNOWN);
  if (gap < 0 || (await disk.kindOf(path)) === "folder")
    return (await hits(root, action, disk)) ? "yes" : "no";
  if (gap === 0 || path.includes("/..", gap)) return (await isPlausible(given, evidence)) ? "maybe" : "no";

  const folder = await resolved(disk, dirname(path.slice(0, gap + 1)));
  const stem = path.slice(path.lastIndexOf("/", gap) + 1, gap);
  if (stem === "" ? isWithin(root, folder) : root.startsWith(joinPath(folder, stem))) return "maybe";
  return action.kind !== "remove" && (await belongsTo(root, folder, disk)) ? "maybe" : "no";
}
