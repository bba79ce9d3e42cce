import { basename, dirname } from "node:path/posix";
import type { Disk } from "../disk/disk.js";
import { joinPath } from "../disk/paths.js";
import { matches } from "../expand/patterns.js";
import { advance } from "../model/merge.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { inChild } from "../shell/scripts.js";
import { noteWrites, widen } from "../writes/targets.js";

/** How many entries we look at before we settle for "something below the start". */
const MAX_VISITS = 400;
/** The same, where the files that it finds are written to. */
const MAX_VISITS_FOR_WRITES = 4000;

/** What we understand of an expression. */
interface Search {
  starts: string[];
  minDepth: number;
  maxDepth: number;
  tests: { test: string; value: string; negated: boolean }[];
  commands: { argv: string[]; inFolder: boolean }[];
  /** The expression is a plain conjunction of tests that we know. */
  plain: boolean;
  terminator: string;
  /** It prints the folder of each path. */
  parents?: true;
}

function parseSearch(args: readonly string[]): Search {
  const search: Search = {
    starts: [],
    minDepth: 0,
    maxDepth: Infinity,
    tests: [],
    commands: [],
    plain: true,
    terminator: "\n",
  };
  let index = /^-[HLP]$/.test(args[0] ?? "") ? 1 : 0;
  if (args[0] === "-L" || args[0] === "-H") search.plain = false;
  while (/^[^-!(]/.test(args[index] ?? "")) search.starts.push(args[index++] ?? "");
  if (search.starts.length === 0) search.starts.push(".");
  for (let negated = false; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const argv: string[] = [];
      while (++index < args.length && args[index] !== ";" && !(args[index] === "+" && argv.at(-1) === "{}")) {
        argv.push(args[index] ?? "");
      }
      search.commands.push({ argv, inFolder: arg.endsWith("dir") });
    } else if (/^-(name|iname|path|type)$/.test(arg))
      search.tests.push({ test: arg, value: args[++index] ?? "", negated });
    else if (arg === "-maxdepth") search.maxDepth = Number(args[++index]);
    else if (arg === "-mindepth") search.minDepth = Number(args[++index]);
    else if (arg === "-print0") search.terminator = "\0";
    else if (arg === "-printf" && args[index + 1] === "%h\\n") {
      search.parents = true;
      index++;
    } else if (!/^(!|-not|-print|-prune|-a|-delete|-depth)$/.test(arg)) search.plain = false;
    negated = arg === "!" || arg === "-not";
  }
  return search;
}

/** The paths that a search finds, or undefined if it is too large to follow. */
async function follow(search: Search, cwd: string, disk: Disk): Promise<string[] | undefined> {
  const found: string[] = [];
  const queue = search.starts.map((path) => ({ path, depth: 0 }));
  for (const { path, depth } of queue) {
    if (
      queue.length > (disk.forWrites ? MAX_VISITS_FOR_WRITES : MAX_VISITS) ||
      joinPath(cwd, path).includes(UNKNOWN)
    )
      return undefined;
    const { kind } = (await disk.find(joinPath(cwd, path), false)).entry;
    const passes = search.tests.every(({ test, value, negated }) => {
      if (test === "-type") return value.includes(kind === "folder" ? "d" : kind.charAt(0)) !== negated;
      if (test === "-iname") return matches(value.toLowerCase(), basename(path).toLowerCase()) !== negated;
      return matches(value, test === "-name" ? basename(path) : path) !== negated;
    });
    if (passes && kind !== "absent" && depth >= search.minDepth) found.push(path);
    // Nothing in a git folder is a checkout, though it can be written to.
    if (kind !== "folder" || depth >= search.maxDepth || (basename(path) === ".git" && !disk.forWrites))
      continue;
    for (const name of await disk.list(joinPath(cwd, path)))
      queue.push({ path: joinPath(path, name), depth: depth + 1 });
  }
  return found;
}

/** Whether a search takes every file below its starts, or nearly, so also those in `.git`. */
function takesAll({ plain, tests, maxDepth }: Search): boolean {
  const narrows = tests.some(({ test, value, negated }) =>
    test === "-type" ? !value.includes("f") : !negated || value.includes(".git"),
  );
  return plain && !narrows && maxDepth === Infinity;
}

/** The paths that a search finds, if they matter: folders may be checkouts, and any file may be written to. */
async function carryOut(
  search: Search,
  state: State,
  { disk, writes }: Scope,
): Promise<string[] | undefined> {
  const forFolders =
    search.maxDepth <= 2 || search.tests.some(({ value }) => value === "d" || value === ".git");
  if (!search.plain || disk.uncertain) return undefined;
  if (writes && !writes.searches) writes.skippedSearch = true;
  const found = (writes ? writes.searches : forFolders) ? await follow(search, state.cwd, disk) : undefined;
  return writes?.searches === "falling" ? found?.reverse() : found;
}

/** `find`. A search that is not carried out yields unknown paths. */
export const find: Program = async (args, state, scope) => {
  const search = parseSearch(args);
  const deletes = args.includes("-delete");
  if (args.some((arg) => /^-(fprint|fls)/.test(arg))) widen("anything", state, scope);
  if ((deletes || search.commands.some(({ argv }) => argv[0] === "rm")) && takesAll(search)) {
    for (const start of search.starts)
      await scope.report({ kind: "file", operation: "find", path: joinPath(state.cwd, start) });
  }
  if (!deletes && search.commands.length === 0 && state.stdout === undefined) return ended(state, "either");
  const found = await carryOut(search, state, scope);
  const paths = found ?? search.starts.map((start) => joinPath(start, `./${UNKNOWN}`));
  if (deletes) {
    await noteWrites({ entries: paths }, state, scope);
    scope.disk.uncertain = true;
  }
  if (search.commands.length === 0 && args.includes("-printf") && !search.parents) return endedSomehow(state);
  if (search.commands.length === 0) {
    const printed = found && search.parents ? found.map((path) => dirname(path)) : paths;
    return ended(state, "either", printed.map((path) => path + search.terminator).join(""));
  }
  let states: State[] = [state];
  for (const path of paths) {
    for (const { argv, inFolder } of scope.trail.exhausted ? [] : search.commands) {
      const cwd = inFolder ? joinPath(state.cwd, found ? dirname(path) : path) : state.cwd;
      const words = argv.map((word) =>
        word.replaceAll("{}", () => (inFolder ? `./${basename(path)}` : path)),
      );
      states = await advance(states, (each) => inChild(words, { ...each, cwd }, scope));
    }
  }
  return states.map(({ stdout }) => ({ ...state, stdout, status: "either" }));
};
