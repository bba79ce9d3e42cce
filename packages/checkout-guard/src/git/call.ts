import { followGitFile, settingsIn } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import { joinPath } from "../disk/paths.js";
import { setOf } from "../model/lookup.js";
import { splitAssignment } from "../model/options.js";
import type { State } from "../model/state.js";
import { quote, UNKNOWN } from "../model/text.js";
import { assign, exportedValue } from "../model/variables.js";
import { parseWords } from "../shell/parse.js";

/** One call of git, with its global options applied. */
export interface GitCall {
  verb: string;
  args: readonly string[];
  /** git's own process. As in git, the global options live on in its folder and environment. */
  state: State;
}

const PATH_VARIABLES = new Map([
  ["--git-dir", "GIT_DIR"],
  ["--work-tree", "GIT_WORK_TREE"],
]);
const WITH_VALUE = setOf("-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source");
const ONLY_PRINT = setOf("-h --help -v --version --exec-path --html-path --man-path --info-path");

function addSetting(state: State, setting: string): State {
  const before = exportedValue(state, "GIT_CONFIG_PARAMETERS") ?? "";
  return assign(state, "GIT_CONFIG_PARAMETERS", [`${before} ${quote(setting)}`], true);
}

/** Reads git's global options, which allow no abbreviation. Undefined if no verb would run. */
export function parseGitCall(args: readonly string[], start: State): GitCall | undefined {
  let state = start;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (!arg.startsWith("-")) return { verb: arg, args: args.slice(index + 1), state };
    if (ONLY_PRINT.has(arg)) break;
    const [option, attached] = splitAssignment(arg);
    const value = attached ?? (WITH_VALUE.has(option) ? (args[++index] ?? "") : "");
    const variable = PATH_VARIABLES.get(option);
    if (variable) state = assign(state, variable, [value], true);
    else if (option === "-C") state = { ...state, cwd: joinPath(state.cwd, value) };
    else if (option === "-c") state = addSetting(state, value);
    else if (option === "--config-env") {
      const [key, name = ""] = splitAssignment(value);
      state = addSetting(state, `${key}=${exportedValue(state, name) ?? ""}`);
    }
  }
  return undefined;
}

/** A setting made with `-c` or through the environment. `key` is in lower case. */
export function settingOf(state: State, key: string): string | undefined {
  const parameters = exportedValue(state, "GIT_CONFIG_PARAMETERS");
  for (const word of parameters ? parseWords(parameters).reverse() : []) {
    const [name, value = "true"] = splitAssignment(word.value);
    if (name.toLowerCase() === key) return value;
  }
  for (let index = Math.min(Number(exportedValue(state, "GIT_CONFIG_COUNT")), 256) - 1; index >= 0; index--) {
    const name = exportedValue(state, `GIT_CONFIG_KEY_${index}`);
    if (name?.toLowerCase() === key) return exportedValue(state, `GIT_CONFIG_VALUE_${index}`);
  }
  return undefined;
}

/** The path that one of git's variables names, if it is set. */
export function pathVariable(
  state: State,
  name: "GIT_DIR" | "GIT_WORK_TREE" | "GIT_INDEX_FILE",
): string | undefined {
  const value = exportedValue(state, name);
  return value ? joinPath(state.cwd, value) : undefined;
}

/** A folder of the work tree that git would write to. Undefined for a bare repository. */
export async function workTreeOf(state: State, disk: Disk): Promise<string | undefined> {
  const workTree = pathVariable(state, "GIT_WORK_TREE");
  const named = pathVariable(state, "GIT_DIR");
  if (workTree || !named || named.includes(UNKNOWN)) return workTree ?? state.cwd;
  // With only a git folder named, git takes the current folder for the work tree unless the repository says otherwise.
  const gitDir = await followGitFile(disk, named);
  if ((await settingsIn(disk, `${gitDir}/config`, "bare")).includes("true")) return undefined;
  const [configured] = await settingsIn(disk, `${gitDir}/config`, "worktree");
  return configured ? joinPath(gitDir, configured) : state.cwd;
}
