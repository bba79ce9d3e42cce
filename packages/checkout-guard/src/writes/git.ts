import { checkoutAt, commonDirOf } from "../disk/checkouts.js";
import { isSame, joinPath } from "../disk/paths.js";
import { type GitCall, pathVariable } from "../git/call.js";
import { outputOf } from "../git/outputs.js";
import { asksForHelp, rewriteOptions } from "../git/verbs.js";
import { each, rowOf } from "../model/lookup.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { namesIn } from "../model/table.js";
import { isExact } from "../model/text.js";
import { exportedValue } from "../model/variables.js";
import { parseWords } from "../shell/parse.js";
import { contentOf } from "../shell/redirects.js";
import { filesOfPatch } from "./patches.js";
import { ANYTHING, CHECK, NOTHING, type Writes } from "./rule.js";

/** What a verb touches: nothing, the refs and settings in the git folder, or (for all others) anything. */
type Reach = "nothing" | "git folder" | "anything";

interface Verb {
  syntax?: string;
  reach(options: Options): Reach;
}

/** A verb that only reads if its subcommand, "" for none, is one of these. */
function readsWith(subcommands: string[], otherwise: Reach): Verb {
  return {
    syntax: "m|message= ref=",
    reach: ({ operands: [first = ""], separator }) =>
      subcommands.includes(first) && separator !== 0 ? "nothing" : otherwise,
  };
}

/** `branch` and `tag` list, unless they are given a name or told to change something. */
function lists(syntax: string, changes: string, headMoves = ""): Verb {
  return {
    syntax: `l|list contains= no-contains= merged= no-merged= points-at= sort= format= ${syntax}`,
    reach(options) {
      if (hasAny(options, headMoves)) return "anything";
      const reads = !hasAny(options, changes) && (options.operands.length === 0 || hasAny(options, "list"));
      return reads ? "nothing" : "git folder";
    },
  };
}

const VERBS: Record<string, Verb> = {
  ...each<Verb>(
    `annotate blame cat-file check-attr check-ignore check-mailmap check-ref-format cherry count-objects describe diff
    diff-files diff-index diff-tree for-each-ref help log ls-files ls-remote ls-tree merge-base name-rev patch-id
    range-diff rev-list rev-parse shortlog show show-branch show-ref status stripspace var verify-commit verify-tag
    version whatchanged archive`,
    { reach: () => "nothing" },
  ),
  grep: {
    syntax: "e= f= O|open-files-in-pager?",
    reach: (options) => (hasAny(options, "open-files-in-pager") ? "anything" : "nothing"),
  },
  branch: lists(
    "u|set-upstream-to= unset-upstream edit-description m|M|move",
    "set-upstream-to unset-upstream edit-description c C",
    "move",
  ),
  tag: lists("m|message= F|file= n?", "d delete"),
  config: {
    syntax:
      "f|file= type= default= get get-all get-regexp l|list e|edit global system unset unset-all remove-section",
    reach(options) {
      const [first = "", value] = options.operands;
      const asks = hasAny(options, "get get-all get-regexp list") || /^(get|list)$/.test(first);
      if (
        asks ||
        (value === undefined && first.includes(".") && !hasAny(options, "unset unset-all remove-section"))
      )
        return "nothing";
      return hasAny(options, "global system edit file") || first === "edit" ? "anything" : "git folder";
    },
  },
  remote: readsWith(["", "show", "get-url"], "git folder"),
  stash: readsWith(["list", "show"], "anything"),
  worktree: readsWith(["list"], "anything"),
  submodule: readsWith(["", "status", "summary"], "anything"),
  notes: readsWith(["", "list", "show"], "git folder"),
  reflog: {
    reach: ({ operands: [first = ""] }) => (/^(expire|delete|drop)$/.test(first) ? "anything" : "nothing"),
  },
  "symbolic-ref": {
    reach: (options) => (options.operands.length > 1 || hasAny(options, "d delete") ? "anything" : "nothing"),
  },
  "hash-object": { reach: (options) => (hasAny(options, "w") ? "git folder" : "nothing") },
  fetch: {
    reach: (options) => (hasAny(options, "u update-head-ok upload-pack") ? "anything" : "git folder"),
  },
  ...each<Verb>("clean add rm mv", {
    syntax: "n|dry-run e|exclude=",
    reach: (options) => (hasAny(options, "dry-run") ? "nothing" : "anything"),
  }),
};

const HARMLESS_SETTING =
  /^((color|advice|log|status|grep|column)\.|core\.quotepath|safe\.directory|(core\.pager|pager\.\w+)=(cat|false|)$)/i;

/** Whether the command has told git to run a program of its choice, or to keep a trace. */
function runsOthers(state: State): boolean {
  const settings = parseWords(exportedValue(state, "GIT_CONFIG_PARAMETERS") ?? "");
  const risky = /^GIT_(EXTERNAL_DIFF|TRACE|SSH|CONFIG_(COUNT|GLOBAL|SYSTEM))/;
  const changed = namesIn(state.variables);
  return (
    changed.some((name) => risky.test(name)) ||
    (changed.includes("GIT_CONFIG_PARAMETERS") &&
      !settings.every(({ value }) => HARMLESS_SETTING.test(value)))
  );
}

/** `git apply` at the top of a checkout, without the index, writes the files that the patch names. */
async function applied({ args, state }: GitCall, scope: Scope): Promise<Writes> {
  const options = parseOptions(args, "p= whitespace= R|reverse v|verbose");
  const reads = /^(check|stat|numstat|summary)$/;
  const known = /^(p|whitespace|reverse|verbose|recount|ignore-whitespace|unidiff-zero)$/;
  if (!options.all.every(([name]) => known.test(name) || reads.test(name))) return ANYTHING;
  if (options.all.some(([name]) => reads.test(name))) return NOTHING;
  const top = await checkoutAt(scope.disk, state.cwd);
  const [source = "-", ...more] = options.operands;
  if (more.length > 0 || !top || !isSame(top, (await scope.disk.find(state.cwd)).path)) return ANYTHING;
  const patch = await contentOf(source === "-" ? "/dev/stdin" : source, state, scope);
  const entries = filesOfPatch(patch, Number(options.given.get("p") ?? 1));
  return entries && !entries.includes("") && !pathVariable(state, "GIT_WORK_TREE") ? { entries } : ANYTHING;
}

/** The files, but no folders, that a verb such as `restore` or `rm` is given. */
async function namedFiles({ verb, args, state }: GitCall, { disk }: Scope): Promise<string[]> {
  const operands = /^(checkout|restore|rm|mv)$/.test(verb)
    ? (rewriteOptions(verb, args)?.operands ?? [])
    : [];
  const kinds = await Promise.all(operands.map((path) => disk.kindOf(joinPath(state.cwd, path))));
  return operands.filter((path, index) => kinds[index] === "file" && isExact(path));
}

/** What one of git's own verbs writes. The index that `git status` refreshes does not count. */
export async function gitWrites(call: GitCall, scope: Scope): Promise<Writes> {
  const { verb, args, state } = call;
  if (runsOthers(state)) return ANYTHING;
  if (args.length === 1 && asksForHelp(parseOptions(args, ""))) return NOTHING;
  if (verb === "apply") return applied(call, scope);
  // Its hook usually runs the tests.
  if (verb === "push") return CHECK;
  const known = rowOf(VERBS, verb);
  const reach = known?.reach(parseOptions(args, known.syntax ?? "")) ?? "anything";
  if (reach === "anything") return { ...ANYTHING, entries: await namedFiles(call, scope) };
  if (reach === "nothing") return { contents: [outputOf(verb, args) ?? outputOf("diff", args)] };
  const top = pathVariable(state, "GIT_DIR") ? undefined : await checkoutAt(scope.disk, state.cwd);
  return top ? { contents: [await commonDirOf(scope.disk, top)] } : ANYTHING;
}
