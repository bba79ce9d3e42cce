import { isWithin, joinPath } from "../disk/paths.js";
import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { isExact, UNKNOWN } from "../model/text.js";
import type { WriteLog } from "./log.js";
import type { Writes } from "./rule.js";

const DEVICE = /^\/(dev\/(?!shm\/)|proc\/self\/fd\/)/;
const MAX_NAMED = 64;
const MAX_SCANNED = 16 * 1024;

/** Notes that a program may write more than it names, after which files may exist that we cannot see. */
export function widen(kind: "check" | "anything", state: State, { writes, disk }: Scope): void {
  if (!writes) return;
  writes.widen(kind, state.cwd);
  disk.uncertain = true;
}

/** Whether a path is one that `mktemp` gave. Replacing or removing that very entry leaves nothing behind. */
function isTemporary(path: string, isEntry: boolean, { temporary }: WriteLog): boolean {
  if (isEntry && temporary.has(path)) temporary.set(path, "gone");
  return !path.includes("/..") && [...temporary.keys()].some((each) => isWithin(path, each));
}

/** Whether a folder is so wide that naming it tells nothing of which files the command writes. */
async function isTooWide(folder: string, { disk, start }: Scope): Promise<boolean> {
  return (
    isWithin((await disk.find(start)).path, folder) || (await disk.kindOf(`${folder}/.git`)) !== "absent"
  );
}

/** Notes one path that the command writes, and gives where it leads. An `entry` is not followed if it is a link. */
export async function noteTarget(
  given: string,
  how: "content" | "entry",
  state: State,
  scope: Scope,
): Promise<string | undefined> {
  const { writes, disk } = scope;
  const joined = joinPath(state.cwd, given);
  if (!writes || given === "" || DEVICE.test(joined)) return undefined;
  if (isTemporary(joined, how === "entry", writes)) return joined;
  const { path, entry } = await disk.find(joined, how === "content");
  if (DEVICE.test(path)) return undefined;
  if (isExact(joined) && !(entry.kind === "folder" && (await isTooWide(path, scope)))) {
    writes.paths.add(path);
    if (scope.trail.delayed) writes.late.add(path);
    return path;
  }
  writes.missedTarget = true;
  widen("anything", state, scope);
  return undefined;
}

/** Notes what exists of all that an unknown program is given, also inside code: `node -e 'rm("data/app.db")'`. */
export async function noteNamed(args: readonly string[], state: State, scope: Scope): Promise<void> {
  const inside = `${args.join(" ")} ${state.stdin}`.slice(0, MAX_SCANNED).split(/[\s"'`=:,;()[\]{}<>|&]+/);
  const words = new Set([...args, ...inside.filter((word) => /\w[./]\w|^\.\w/.test(word))]);
  for (const word of [...words].filter((each) => each !== "" && isExact(each)).slice(0, MAX_NAMED)) {
    const { path, entry } = await scope.disk.find(joinPath(state.cwd, word));
    const isFolder = entry.kind === "folder" && !(await isTooWide(path, scope));
    if ((entry.kind === "file" || isFolder) && entry.source === path) scope.writes?.named.add(path);
  }
}

/** Notes what one run of a program writes, and gives the paths, resolved. */
export async function noteWrites(
  { kind, contents = [], entries = [] }: Writes,
  state: State,
  scope: Scope,
): Promise<string[]> {
  const paths: (string | undefined)[] = [];
  for (const path of contents) paths.push(await noteTarget(path ?? "", "content", state, scope));
  for (const path of entries) paths.push(await noteTarget(path ?? "", "entry", state, scope));
  if (kind) widen(kind, state, scope);
  return paths.filter((path) => path !== undefined);
}

/** After a program that we do not model has written these paths, what they hold is unknown. */
export async function forgetContents(paths: readonly string[], { disk }: Scope): Promise<void> {
  for (const path of paths) {
    if ((await disk.kindOf(path)) === "folder") disk.uncertain = true;
    else disk.write(path, UNKNOWN, false);
  }
}
