// The verbs that make, move and remove checkouts. A later part of the command may run in one of them.
import { basename } from "node:path/posix";
import { checkoutAt, commonDirOf, gitDirOf, worktreesOf } from "../disk/checkouts.js";
import { isSame, joinPath } from "../disk/paths.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { FRESH, isExact, UNKNOWN } from "../model/text.js";
import { hasBranch } from "./branches.js";
import { pathVariable } from "./call.js";
import { asksForHelp } from "./verbs.js";

const CLONE_SYNTAX = `b|branch= o|origin= c|config= u|upload-pack= j|jobs= depth= reference= reference-if-able=
  template= separate-git-dir= filter= shallow-since= shallow-exclude= server-option= bundle-uri= revision= bare mirror`;

async function makeCheckout(path: string, state: State, { disk }: Scope): Promise<State[]> {
  const folder = joinPath(state.cwd, path);
  // We do not know which files the new checkout has.
  disk.uncertain = true;
  if (!(await disk.makeFolder(folder))) return ended(state, "either");
  await disk.makeFolder(`${folder}/.git`);
  return ended(state, "ok");
}

async function isOccupied(path: string, state: State, { disk }: Scope): Promise<boolean> {
  return (await disk.list(joinPath(state.cwd, path))).length > 0;
}

/** `git init`. */
export const init: Program = (args, state, scope) => {
  const options = parseOptions(
    args,
    "b|initial-branch= template= separate-git-dir= object-format= ref-format=",
  );
  return asksForHelp(options) ? endedSomehow(state) : makeCheckout(options.operands[0] ?? ".", state, scope);
};

/** `git clone`, which is taken to succeed unless the disk shows that it cannot. */
export const clone: Program = async (args, state, scope) => {
  const options = parseOptions(args, CLONE_SYNTAX);
  const [source, named] = options.operands;
  if (source === undefined || asksForHelp(options)) return endedSomehow(state);
  const name = basename(source.replace(/\/\.git\/?$/, "").replaceAll(":", "/"), ".git");
  const path = named ?? (hasAny(options, "bare mirror") ? `${name}.git` : name);
  if (await isOccupied(path, state, scope)) return ended(state, scope.disk.uncertain ? "either" : "failed");
  if (isExact(source) && !source.includes(":") && !scope.disk.uncertain) {
    const kinds = await Promise.all(
      ["", ".git"].map((end) => scope.disk.kindOf(joinPath(state.cwd, source + end))),
    );
    if (kinds.every((kind) => kind === "absent")) return ended(state, "failed");
  }
  return makeCheckout(path, state, scope);
};

/** Whether `worktree add` may be refused: its new branch exists, or its branch is checked out here. */
async function isBranchTaken(options: Options, state: State, scope: Scope): Promise<boolean> {
  const { disk } = scope;
  const top = await checkoutAt(disk, state.cwd);
  if (!top || hasAny(options, "force detach B")) return false;
  const created = options.given.get("b");
  if (created) return (await hasBranch(created, state, scope)) === true;
  return (
    (await disk.read(`${await gitDirOf(disk, top)}/HEAD`)) === `ref: refs/heads/${options.operands[2]}\n`
  );
}

/** The linked worktrees that a name may stand for. git takes the end of a path, and never the main checkout. */
async function findWorktrees(name: string, state: State, { disk }: Scope): Promise<string[]> {
  const path = joinPath(state.cwd, name);
  const top = await checkoutAt(disk, state.cwd);
  if (!top || pathVariable(state, "GIT_DIR")) return [path];
  const linked = await worktreesOf(disk, top);
  if (name.startsWith(UNKNOWN) && (await disk.kindOf(path)) !== "folder") return linked;
  const found = linked.filter((each) => each.endsWith(`/${name}`));
  if (found.length === 1) return found;
  return isSame((await disk.find(`${path}/.git`)).path, await commonDirOf(disk, top)) ? [] : [path];
}

/** `git worktree list`, from which a command may pick the folder to act in. */
async function listWorktrees(options: Options, state: State, { disk, trail }: Scope): Promise<State[]> {
  const top = state.stdout === undefined ? undefined : await checkoutAt(disk, state.cwd);
  if (!top || pathVariable(state, "GIT_DIR")) return endedSomehow(state);
  const common = await commonDirOf(disk, top);
  const folders = [common.replace(/\/\.git$/, ""), ...(await worktreesOf(disk, top)).sort()];
  trail.mentions.push({ cwd: state.cwd, words: folders });
  if (disk.uncertain || options.all.some(([name]) => name !== "porcelain")) return endedSomehow(state);
  let output = "";
  for (const folder of folders) {
    const head = await disk.read(`${await gitDirOf(disk, folder)}/HEAD`);
    const branch = /^ref: refs\/heads\/(.*)/.exec(head ?? "")?.[1];
    output += hasAny(options, "porcelain")
      ? `worktree ${folder}\nHEAD ${FRESH}\n${branch ? `branch refs/heads/${branch}` : "detached"}\n\n`
      : `${folder}  ${FRESH} ${branch ? `[${branch}]` : "(detached HEAD)"}\n`;
  }
  return ended(state, "ok", output);
}

/** `git worktree`. */
export const worktree: Program = async (args, state, scope) => {
  const options = parseOptions(args, "b= B= reason= expire= f|force d|detach");
  const [subcommand, path, destination] = options.operands;
  if (subcommand === "list") return listWorktrees(options, state, scope);
  if (path === undefined || asksForHelp(options)) return endedSomehow(state);
  if (subcommand === "add" && !(await isOccupied(path, state, scope))) {
    const doubtful = await isBranchTaken(options, state, scope);
    const made = await makeCheckout(path, state, scope);
    if (!doubtful) return made;
    (await scope.disk.find(joinPath(state.cwd, path))).entry.doubtful = true;
  } else if (subcommand === "remove" || subcommand === "move") {
    const doubt = path.includes(UNKNOWN) ? "which worktree it names could not be worked out" : undefined;
    for (const folder of await findWorktrees(path, state, scope)) {
      const forced = subcommand === "remove" && hasAny(options, "force");
      await scope.report({
        kind: "remove",
        operation: `git worktree ${subcommand}`,
        path: folder,
        doubt,
        forced,
      });
      if (!doubt) await scope.disk.place(folder, { kind: "absent" });
    }
    if (destination !== undefined) await makeCheckout(destination, state, scope);
  }
  return endedSomehow(state);
};
