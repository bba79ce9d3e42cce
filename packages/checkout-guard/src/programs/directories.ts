import { resolve } from "node:path/posix";
import { joinPath } from "../disk/paths.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { assign, valuesOf } from "../model/variables.js";

async function enter(path: string, physical: boolean, state: State, { disk }: Scope): Promise<State[]> {
  const arrive = (cwd: string): State[] => ended({ ...assign(state, "OLDPWD", [state.cwd]), cwd }, "ok");
  const joined = joinPath(state.cwd, path);
  const vague = joined.includes(UNKNOWN);
  // The shell takes `..` off the logical path, and asks the kernel only if that leads nowhere.
  const logical = vague ? joined : resolve(joined);
  if (!physical && disk.isGivenFolder(logical)) return arrive(logical);
  let place = await disk.find(physical ? joined : logical);
  let cwd = physical ? place.path : logical;
  if (place.entry.kind !== "folder" && !vague) {
    place = await disk.find(joined);
    if (place.entry.kind === "folder") cwd = place.path;
  }
  const { kind, doubtful } = place.entry;
  if (kind === "folder" && !doubtful) return arrive(cwd);
  if (!doubtful && !vague && !(kind === "absent" && disk.uncertain)) return ended(state, "failed");
  // A checkout that the command has just made is taken to hold the folder that it goes on to.
  const expected = !doubtful && !vague && (await disk.isInNewCheckout(place.path));
  return expected ? arrive(cwd) : [...arrive(cwd), ...ended(state, "failed")];
}

async function searchCdPath(path: string, state: State, { disk }: Scope): Promise<string> {
  if (/^(\/|\.\.?(\/|$))/.test(path)) return path;
  for (const base of valuesOf(state, "CDPATH")[0]?.split(":", 16) ?? []) {
    const candidate = joinPath(joinPath(state.cwd, base), path);
    if ((await disk.kindOf(candidate)) === "folder") return candidate;
  }
  return path;
}

const cd: Program = async (args, state, scope) => {
  const options = parseOptions(args, "", true);
  const [operand, extra] = options.operands;
  const path =
    operand === undefined || operand === "-" ? valuesOf(state, operand ? "OLDPWD" : "HOME")[0] : operand;
  if (path === undefined) return ended(state, "failed");
  const outcomes = await enter(await searchCdPath(path, state, scope), hasAny(options, "P"), state, scope);
  // bash refuses a second operand, and dash ignores it.
  return extra === undefined ? outcomes : [...outcomes, ...ended(state, "failed")];
};

/** Goes to the first folder of a stack, and keeps the rest. */
async function adopt([first, ...rest]: readonly string[], state: State, scope: Scope): Promise<State[]> {
  if (first === undefined) return ended(state, "failed");
  scope.trail.spend(rest.length / 16);
  const outcomes = await enter(first, false, state, scope);
  return outcomes.flatMap((each) =>
    each.status === "ok" ? ended({ ...each, directoryStack: rest }, "ok", UNKNOWN) : each,
  );
}

/** The index that `+2` or `-0` stands for. */
function positionIn(stack: readonly string[], arg = ""): number | undefined {
  if (!/^[+-]\d+$/.test(arg)) return undefined;
  return arg.startsWith("+") ? Number(arg) : stack.length - 1 + Number(arg);
}

const pushd: Program = (args, state, scope) => {
  const stack = [state.cwd, ...state.directoryStack];
  const path = args.find((arg) => arg !== "-n" && arg !== "--");
  const position = positionIn(stack, path);
  if (position !== undefined)
    return adopt([...stack.slice(position), ...stack.slice(0, position)], state, scope);
  if (path === undefined) {
    const [next, ...rest] = state.directoryStack;
    return adopt(next === undefined ? [] : [next, state.cwd, ...rest], state, scope);
  }
  if (args.includes("-n")) return adopt(stack.toSpliced(1, 0, path), state, scope);
  return adopt([path === "-" ? (valuesOf(state, "OLDPWD")[0] ?? ".") : path, ...stack], state, scope);
};

const popd: Program = (args, state, scope) => {
  const stack = [state.cwd, ...state.directoryStack];
  return adopt(stack.toSpliced(positionIn(stack, args[0]) ?? (args[0] === "-n" ? 1 : 0), 1), state, scope);
};

const pwd: Program = async (args, state, { disk }) =>
  ended(state, "ok", `${args.includes("-P") ? (await disk.find(state.cwd)).path : state.cwd}\n`);

/** The builtins that read and change the working directory. */
export const DIRECTORY_BUILTINS: Record<string, Program> = { cd, pushd, popd, pwd };
