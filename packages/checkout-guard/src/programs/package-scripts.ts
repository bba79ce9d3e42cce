import { dirname } from "node:path/posix";
import type { Disk } from "../disk/disk.js";
import { joinPath } from "../disk/paths.js";
import { rowOf, setOf } from "../model/lookup.js";
import { advance } from "../model/merge.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { quote } from "../model/text.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { asksToFix, isChecker, isCheckingTask } from "../writes/checks.js";
import { widen } from "../writes/targets.js";
import { runOpaque } from "./opaque.js";

const SYNTAX = "C|prefix|cwd|dir= F|filter= workspace= r|recursive ws|workspaces loglevel= reporter=";
const RUN = setOf("run run-script");
/** The scripts that need no `run` before them, in every package manager. */
const SHORTHANDS: Record<string, string> = { test: "test", t: "test", tst: "test", start: "start" };
/** pnpm, yarn and bun take any other word for a script, so a script cannot stand in for one of these. */
const OWN_COMMANDS =
  setOf(`add audit ci config create dedupe deploy env fetch i import info init install link list ls
  outdated pack patch prune publish rebuild remove rm setup store un uninstall unlink up update upgrade version why`);

interface Package {
  folder: string;
  scripts: Record<string, unknown>;
}

/** The nearest `package.json` at or above a folder, if it can be read. */
async function packageAt(folder: string, disk: Disk): Promise<Package | undefined> {
  const file = joinPath(folder, "package.json");
  if ((await disk.kindOf(file)) === "absent")
    return folder === dirname(folder) ? undefined : packageAt(dirname(folder), disk);
  try {
    return {
      folder,
      scripts: { ...JSON.parse(((await disk.read(file)) ?? "").replace(/^\ufeff/, "")).scripts },
    };
  } catch {
    // The package manager will say what is wrong with it.
    return undefined;
  }
}

/** The script that the operands name, and the arguments that it gets. */
function scriptIn(manager: string, [first = "", ...rest]: readonly string[]): string[] | undefined {
  if (RUN.has(first)) return rest.length > 0 ? rest : undefined;
  if (manager === "bun" && (first === "test" || first === "build")) return undefined;
  const shorthand = rowOf(SHORTHANDS, first);
  if (shorthand) return [shorthand, ...rest];
  return manager === "npm" || first === "" || OWN_COMMANDS.has(first) ? undefined : [first, ...rest];
}

async function runScript(
  found: Package,
  [name = "", ...args]: string[],
  state: State,
  scope: Scope,
): Promise<void> {
  let states = [{ ...state, cwd: found.folder }];
  for (const each of [`pre${name}`, name, `post${name}`]) {
    const text = found.scripts[each];
    if (typeof text !== "string") continue;
    const line = each === name ? [text, ...args.map(quote)].join(" ") : text;
    scope.trail.addSource(line);
    states = await advance(states, (one) => inNewShell(line, ["sh"], one, scope));
  }
}

/** A package manager's own options, its first operand, and the script that it is to run with that one's arguments. */
function parseCall(
  manager: string,
  args: readonly string[],
): { options: Options; verb: string; script?: string[] } {
  const isNpm = manager === "npm";
  // To pnpm, -w means the workspace's root.
  const syntax = isNpm ? SYNTAX.replace("workspace=", "w|workspace=") : SYNTAX;
  // npm keeps for itself every option before `--`. The others pass on all that follows the script's name.
  const options = parseOptions(args, syntax, !isNpm);
  const [verb = "", ...rest] = options.operands;
  const afterRun = !isNpm && RUN.has(verb) ? parseOptions(rest, syntax, true) : undefined;
  for (const [name, value] of afterRun?.given ?? []) options.given.set(name, value);
  const script = scriptIn(manager, [verb, ...(afterRun?.operands ?? rest)]);
  return { options, verb, script: script?.filter((word) => word !== "--") };
}

/** `npm run` and its like, which run a script of `package.json`. Whatever else they do is left to `otherwise`. */
export function packageManager(manager: string, otherwise: Program): Program {
  return async (args, state, scope) => {
    const { options, verb, script } = parseCall(manager, args);
    const [name = ""] = script ?? [];
    if (!script || /^(exec|dlx|x)$/.test(verb) || hasAny(options, "help"))
      return otherwise(args, state, scope);

    const start = joinPath(
      joinPath(state.cwd, options.given.get("dir") ?? ""),
      options.given.get("workspace") ?? "",
    );
    const { path, entry } = await scope.disk.find(start);
    const inOthers = hasAny(options, "filter recursive workspaces w") || /^workspaces?$/.test(verb);
    const found = entry.kind === "folder" && !inOthers ? await packageAt(path, scope.disk) : undefined;
    if (found && Object.hasOwn(found.scripts, name)) {
      await runScript(found, script, state, scope);
      if (isCheckingTask(name)) widen("check", state, scope);
    } else if (inOthers || hasAny(options, "workspace")) {
      // Which packages run it is not worked out, so the script's name has to tell.
      const task = verb === "workspace" ? script.filter((word) => !RUN.has(word))[2] : name;
      const checks = isCheckingTask(task ?? "") && !asksToFix(args, state) && !args.includes("-u");
      widen(checks ? "check" : "anything", state, scope);
    } else if (manager !== "npm" && isChecker(name)) await inChild(script, state, scope);
    else return otherwise(args, state, scope);
    scope.trail.delayed = true;
    return runOpaque(state, scope);
  };
}
