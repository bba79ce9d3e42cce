import { joinPath } from "../disk/paths.js";
import { rowOf } from "../model/lookup.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { ARCHIVERS } from "./archives.js";
import { asksToFix, isCheck, isChecker } from "./checks.js";
import { EDITORS } from "./editors.js";
import { FILE_WRITERS } from "./files.js";
import { PATCHERS } from "./patches.js";
import { QUERIES, READ_ONLY, READERS, startsWithOneOf } from "./readers.js";
import { ANYTHING, CHECK, NOTHING, type Rule, type Run, type Writes } from "./rule.js";
import { noteNamed, noteWrites } from "./targets.js";

const RULES = new Map<string, Rule>(
  Object.entries({ ...READERS, ...EDITORS, ...FILE_WRITERS, ...ARCHIVERS, ...PATCHERS }),
);

/** The tools that models ask for their version, beside those in the tables. */
const TOOLCHAIN = /^(npx|python[\d.]*|uv|poetry|java|bundle|composer|bash|zsh)$/;
const FORMATTER =
  /^(prettier|biome|eslint|black|isort|ruff|gofmt|goimports|rustfmt|rubocop|clang-format|shfmt)$/;

/** Whether a program is over at once, as the readers and the file tools are. */
export function isBrief(name: string): boolean {
  return (
    (READ_ONLY.has(name) || RULES.has(name)) && !isChecker(name) && !/^(sleep|wait|curl|wget)$/.test(name)
  );
}

function asksAboutItself(name: string, [only = "", ...rest]: readonly string[]): boolean {
  if (rest.length > 0) return false;
  if (only === "-v") return /^(node|npm|pnpm|yarn|ruby|php|tsc)$/.test(name);
  const known = isChecker(name) || RULES.has(name) || Object.hasOwn(QUERIES, name) || TOOLCHAIN.test(name);
  return known && /^--(version|help)$/.test(only);
}

/** A check that is told to fix may write anything, and surely writes the files that a formatter is given. */
async function fixes(name: string, { args, state, scope }: Run): Promise<Writes> {
  const words = FORMATTER.test(name)
    ? args.filter((_, at) => !/^(-c|--config|--ignore-path)$/.test(args[at - 1] ?? ""))
    : [];
  const kinds = await Promise.all(words.map((word) => scope.disk.kindOf(joinPath(state.cwd, word))));
  return { ...ANYTHING, contents: words.filter((_, index) => kinds[index] === "file") };
}

/** What a program writes, by the tables. `own` says that it is a file of the project's, which only shares a name. */
async function writesOf(name: string, own: boolean, run: Run): Promise<Writes> {
  const { args, state } = run;
  if (!own) {
    if (READ_ONLY.has(name) || asksAboutItself(name, args)) return NOTHING;
    const queries = rowOf(QUERIES, name);
    if (queries && startsWithOneOf(parseOptions(args, ""), queries) && !asksToFix(args, state))
      return NOTHING;
  }
  const [option, module = ""] = name === "coverage" && args[0] === "run" ? args.slice(1) : args;
  if (option === "-m" && /^(python[\d.]*|py|coverage)$/.test(name)) {
    const known = isChecker(module) || module === "json.tool" || module === "pip";
    return known ? writesOf(module, false, { ...run, args: args.slice(args.indexOf("-m") + 2) }) : ANYTHING;
  }
  if (isCheck(name, args, state)) return CHECK;
  const rule = own ? undefined : RULES.get(name);
  const mayFix = FORMATTER.test(name) || args.includes("-u") || asksToFix(args, state);
  if (!rule) return run.scope.writes?.isCheck && !mayFix ? CHECK : fixes(name, run);
  const options = parseOptions(args, rule.syntax ?? "");
  // A word that another program prints may be an option.
  if (options.operands.slice(0, options.separator).some((word) => word.startsWith(UNKNOWN))) return ANYTHING;
  return rule.unless && hasAny(options, rule.unless) ? ANYTHING : rule.writes(options, run);
}

/** Notes what a program writes that runs no other which we follow. Gives the paths, resolved. */
export async function noteProgram(
  name: string,
  args: readonly string[],
  state: State,
  scope: Scope,
  own = false,
): Promise<string[]> {
  if (!scope.writes) return [];
  const writes = await writesOf(name, own, { args, state, scope });
  if (writes.kind === "anything") await noteNamed(args, state, scope);
  return noteWrites(writes, state, scope);
}
