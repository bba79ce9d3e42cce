import { setOf } from "../model/lookup.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import { UNKNOWN } from "../model/text.js";

/** When a verb rewrites the files of the checkout that it runs in. */
interface Rule {
  /** The options that decide it, and all that take a value, in the notation of `parseOptions`. */
  syntax?: string;
  /** Options that make it harmless. */
  unless?: string;
  when?: (options: Options) => boolean;
}

/** The options of `git commit`, in the notation of `parseOptions`. */
export const COMMIT_SYNTAX = `m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup=
  squash= cleanup= trailer= u? S? a|all i|include o|only p|patch amend interactive pathspec-from-file= dry-run short
  porcelain long`;

const ALWAYS: Rule = {};
const DRY_RUN: Rule = { syntax: "n|dry-run", unless: "dry-run" };
const REPLAY: Rule = {
  syntax: "quit m|mainline= strategy= X|strategy-option= S|gpg-sign? cleanup=",
  unless: "quit",
};
const STRATEGY = "s|strategy= X|strategy-option= S|gpg-sign? cleanup=";
const PATHS = "pathspec-from-file= conflict= recurse-submodules?";
const STASH_BOOKKEEPING = setOf("list show drop clear create store export import");
const BISECT_QUERIES = setOf("help log terms view visualize");

/** The first operand is one of these words, or could be. */
function subcommandIn(words: string): Rule["when"] {
  const set = setOf(words);
  return ({ operands: [first = ""] }) => set.has(first) || first.includes(UNKNOWN);
}

/** Creating a branch or detaching where HEAD already is touches no file. */
function leavesHead({ operands, separator = operands.length }: Options): boolean {
  const [start = "HEAD", ...paths] = operands;
  return paths.length > 0 || separator < operands.length || (start !== "HEAD" && start !== "@");
}

/** `bisect start` checks nothing out until it has both a bad and a good commit. */
function bisectMoves({ operands, separator = operands.length }: Options): boolean {
  const [subcommand = "help"] = operands;
  return subcommand === "start"
    ? separator > 2 || operands.includes(UNKNOWN)
    : !BISECT_QUERIES.has(subcommand);
}

const RULES = new Map<string, Rule>(
  Object.entries({
    checkout: {
      syntax: `b= B= orphan= f|force p|patch t|track? ${PATHS}`,
      when: (options) => leavesHead(options) || hasAny(options, "force patch pathspec-from-file"),
    },
    switch: {
      syntax: `c|create= f|force C|force-create= orphan= discard-changes d|detach t|track? ${PATHS}`,
      when: (options) => leavesHead(options) || hasAny(options, "force discard-changes orphan"),
    },
    restore: {
      syntax: `S|staged W|worktree s|source= ${PATHS}`,
      when: (options) => hasAny(options, "worktree") || !hasAny(options, "staged"),
    },
    reset: {
      syntax: `hard merge keep soft mixed ${PATHS}`,
      when: ({ all }) => {
        const [mode] = all.findLast(([name]) => /^(hard|merge|keep|soft|mixed)$/.test(name)) ?? ["mixed"];
        return mode !== "soft" && mode !== "mixed";
      },
    },
    merge: {
      syntax: `quit continue m|message= F|file= into-name= ${STRATEGY}`,
      unless: "quit continue",
      when: ({ given }) => given.get("strategy") !== "ours",
    },
    rebase: {
      syntax: `quit edit-todo show-current-patch onto= x|exec= C= r? whitespace= empty= ${STRATEGY}`,
      unless: "quit edit-todo show-current-patch",
    },
    pull: { syntax: `dry-run r|rebase? depth= o|server-option= j? ${STRATEGY}`, unless: "dry-run" },
    "cherry-pick": REPLAY,
    revert: REPLAY,
    am: {
      syntax: "quit show-current-patch? p= C= S? directory= exclude= include=",
      unless: "quit show-current-patch",
    },
    apply: {
      syntax: "cached check stat numstat summary apply p= C= directory= exclude= include= whitespace=",
      unless: "cached",
      when: (options) => hasAny(options, "apply") || !hasAny(options, "check stat numstat summary"),
    },
    clean: { syntax: "n|dry-run f|force i|interactive e|exclude=", unless: "dry-run" },
    rm: { syntax: "n|dry-run cached pathspec-from-file=", unless: "dry-run cached" },
    mv: DRY_RUN,
    stash: {
      syntax: "m|message= pathspec-from-file=",
      when: ({ operands: [first = ""], separator }) => separator === 0 || !STASH_BOOKKEEPING.has(first),
    },
    "read-tree": {
      syntax: "n|dry-run prefix= index-output= exclude-per-directory=",
      unless: "dry-run",
      when: (options) => hasAny(options, "u"),
    },
    "checkout-index": { syntax: "prefix= stage=" },
    bisect: {
      syntax: "no-checkout term-old|term-good= term-new|term-bad=",
      unless: "no-checkout",
      when: bisectMoves,
    },
    "sparse-checkout": { ...DRY_RUN, when: subcommandIn("init set add reapply disable clean") },
    submodule: { when: subcommandIn("add update deinit set-url set-branch") },
    subtree: {
      syntax: "P|prefix= m|message= b|branch= onto= annotate=",
      when: subcommandIn("add merge pull"),
    },
    rerere: { when: ({ operands: [first] }) => first === undefined || first === "forget" },
    mergetool: { syntax: "tool-help", unless: "tool-help" },
    "filter-repo": { syntax: "analyze dry-run version", unless: "analyze dry-run version" },
    quiltimport: DRY_RUN,
    lfs: {
      ...DRY_RUN,
      when: ({ operands: [first, second] }) =>
        first === "pull" || first === "checkout" || (first === "migrate" && second !== "info"),
    },
    svn: { ...DRY_RUN, when: subcommandIn("rebase dcommit") },
    p4: { ...DRY_RUN, when: subcommandIn("rebase submit") },
    "filter-branch": ALWAYS,
    "merge-index": ALWAYS,
    "merge-octopus": ALWAYS,
    "merge-one-file": ALWAYS,
    "merge-recursive": ALWAYS,
    "merge-recursive-ours": ALWAYS,
    "merge-recursive-theirs": ALWAYS,
    "merge-resolve": ALWAYS,
    "merge-subtree": ALWAYS,
  } satisfies Record<string, Rule>),
);

/** git's other commands. No alias can take one of these names, so none is looked up. */
const OTHER_VERBS = setOf(`add annotate archive blame branch bugreport bundle cat-file check-attr check-ignore
  check-mailmap check-ref-format cherry clone column commit commit-graph commit-tree config count-objects credential
  describe diagnose diff diff-files diff-index diff-tree difftool fast-export fast-import fetch fetch-pack
  fmt-merge-msg for-each-ref for-each-repo format-patch fsck gc get-tar-commit-id grep hash-object help hook
  index-pack init interpret-trailers log ls-files ls-remote ls-tree mailinfo mailsplit maintenance merge-base
  merge-file merge-tree mktag mktree multi-pack-index name-rev notes pack-objects pack-refs patch-id prune
  prune-packed push range-diff reflog remote repack replace request-pull rev-list rev-parse send-pack shortlog show
  show-branch show-index show-ref stage status stripspace symbolic-ref tag unpack-file unpack-objects update-index
  update-ref update-server-info var verify-commit verify-pack verify-tag version whatchanged worktree write-tree`);

/** Whether git has a command of this name. */
export function isVerb(name: string): boolean {
  return RULES.has(name) || OTHER_VERBS.has(name);
}

/** Whether a verb only prints its usage with these options. */
export function asksForHelp(options: Options): boolean {
  return hasAny(options, "h help help-all");
}

/** The verb's options, if with these arguments it rewrites the files of the checkout that it runs in. */
export function rewriteOptions(verb: string, args: readonly string[]): Options | undefined {
  const rule = RULES.get(verb);
  if (!rule) return undefined;
  const options = parseOptions(args, rule.syntax ?? "");
  if (asksForHelp(options) || (rule.unless && hasAny(options, rule.unless))) return undefined;
  return (rule.when?.(options) ?? true) ? options : undefined;
}
