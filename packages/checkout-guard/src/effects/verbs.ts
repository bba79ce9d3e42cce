// What each of git's verbs does to uncommitted work.

import { asksForHelp, COMMIT_SYNTAX, rewriteOptions } from "../git/verbs.js";
import { rowOf } from "../model/lookup.js";
import { hasAny, type Options, parseOptions, valuesGiven } from "../model/options.js";
import { isExact } from "../model/text.js";
import { stashEffects, stashNamedBy } from "./stash.js";
import type { GitEffect, Pathspecs } from "./types.js";

/** What the disk and the command say about a call. */
export interface Facts {
  /** Whether the first operand is a branch or a file, where it could be either. */
  first: "branch" | "file" | "unknown";
  /** Whether the call's input is known. */
  knownInput: boolean;
}

/** `rewrites` holds the options if, with them, the verb changes files. */
type Reading = (args: readonly string[], rewrites: Options | undefined, facts: Facts) => GitEffect[];

const MOVE: GitEffect = { type: "move-head" };

/** Pathspecs that are partly unknown, or that come from a file, may match anything. */
function pathspecsOf(options: Options, operands = options.operands): Pathspecs {
  return operands.every(isExact) && !hasAny(options, "pathspec-from-file stdin") ? operands : [];
}

function discard(pathspecs: Pathspecs, staged: boolean, source?: string): GitEffect {
  return { type: "discard", pathspecs, staged, unstaged: true, ...(source && isExact(source) && { source }) };
}

function stage(pathspecs: Pathspecs, untracked = false, ignored = false): GitEffect {
  return { type: "stage", pathspecs, untracked, ignored };
}

const add: Reading = (args) => {
  const options = parseOptions(args, "n|dry-run u|update A|all f|force p|patch chmod= pathspec-from-file=");
  const idle = options.operands.length === 0 && !hasAny(options, "update all patch i e pathspec-from-file");
  if (idle || hasAny(options, "dry-run")) return [];
  return [stage(pathspecsOf(options), !hasAny(options, "update patch"), hasAny(options, "force"))];
};

const commit: Reading = (args) => {
  const options = parseOptions(args, COMMIT_SYNTAX);
  if (hasAny(options, "dry-run short porcelain long")) return [];
  const amend = hasAny(options, "amend");
  if (options.operands.length > 0 || hasAny(options, "pathspec-from-file")) {
    const pathspecs = pathspecsOf(options);
    // An unknown word may be an option, or nothing at all.
    return [
      { type: "commit", index: hasAny(options, "include patch") || pathspecs.length === 0, pathspecs, amend },
    ];
  }
  const all = hasAny(options, "all patch interactive");
  return [{ type: "commit", index: !hasAny(options, "only"), amend, ...(all && { pathspecs: [] }) }];
};

const checkout: Reading = (_, options, { first }) => {
  if (!options) return [];
  const { operands, separator } = options;
  const namesSource =
    separator === undefined ? first !== "file" && (first === "branch" || operands.length > 1) : separator > 0;
  const [source, paths] = namesSource ? [operands[0], operands.slice(1)] : [undefined, operands];
  const forced = hasAny(options, "force") ? [discard([], true, operands[0])] : [];
  if (
    hasAny(options, "b B orphan track detach") ||
    (paths.length === 0 && !hasAny(options, "patch pathspec-from-file"))
  )
    return [...forced, MOVE];
  if (separator !== undefined || first === "file" || source !== undefined)
    return [discard(pathspecsOf(options, paths), source !== undefined, source), ...stashNamedBy(source)];
  // One word that is no file now: a revision, or else a pattern or a deleted file. Unknown, it is most likely a branch.
  return [...forced, ...(paths.every(isExact) ? [discard(pathspecsOf(options, paths), false)] : []), MOVE];
};

const reset: Reading = (args, options) => {
  if (options && hasAny(options, "hard")) return [discard([], true, options.operands[0]), ...moves(options)];
  if (options && hasAny(options, "merge"))
    return [{ type: "discard", pathspecs: [], staged: true, unstaged: false }, ...moves(options)];
  const plain = parseOptions(args, "");
  const [backTo = ""] = plain.operands;
  const keeps = !options && plain.operands.length === 1 && isExact(backTo);
  return moves(plain).map((move) => (keeps ? { type: "move-head", backTo } : move));
};

function moves({ operands: [first = "HEAD"], separator }: Options): GitEffect[] {
  return first === "HEAD" || separator !== undefined ? [] : [MOVE];
}

/** A verb that can stop half way. Going on commits the index, and giving up resets it; `hard` resets the files too. */
function sequence(hard: boolean): Reading {
  return (args) => {
    const options = parseOptions(args, "m|message= X= s= continue abort skip");
    if (hasAny(options, "continue")) return [{ type: "commit", index: true, amend: false }];
    const stashed = options.operands.flatMap((revision) => stashNamedBy(revision).slice(0, 1));
    if (stashed.length > 0 && !hasAny(options, "n no-commit squash"))
      return [...stashed, { type: "commit", index: true, amend: false }];
    if (!hasAny(options, "abort skip")) return [...stashed, MOVE];
    return [{ type: "discard", pathspecs: [], staged: true, unstaged: hard }, MOVE];
  };
}

const clean: Reading = (_, options) => {
  if (!options) return [];
  const pathspecs = options.operands.length > 0 ? pathspecsOf(options) : ["."];
  return [
    {
      type: "clean",
      pathspecs,
      untracked: !hasAny(options, "X"),
      ignored: hasAny(options, "x X"),
      folders: hasAny(options, "d") || options.operands.length > 0,
      repositories: valuesGiven(options, "force").length > 1,
      keep: hasAny(options, "X") ? [] : valuesGiven(options, "exclude").filter(isExact),
    },
  ];
};

const READINGS: Record<string, Reading> = {
  add,
  stage: add,
  commit,
  "commit-tree": () => [{ type: "commit", index: true, amend: false }],
  "update-index": (args) => {
    const options = parseOptions(args, "add stdin chmod= again");
    const idle = options.operands.length === 0 && !hasAny(options, "stdin again");
    return idle ? [] : [stage(pathspecsOf(options), hasAny(options, "add"), hasAny(options, "add"))];
  },
  checkout,
  switch: (_, options) => {
    const forced = options && hasAny(options, "force discard-changes");
    return options ? [...(forced ? [discard([], true, options.operands[0])] : []), MOVE] : [];
  },
  restore: (_, options) => {
    if (!options || (options.operands.length === 0 && !hasAny(options, "p patch pathspec-from-file")))
      return [];
    const source = options.given.get("source");
    return [discard(pathspecsOf(options), hasAny(options, "staged"), source), ...stashNamedBy(source)];
  },
  reset,
  clean,
  rm: (_, options) => (options && hasAny(options, "f force") ? [discard(pathspecsOf(options), true)] : []),
  mv: (_, options) =>
    options && hasAny(options, "f force")
      ? [discard(pathspecsOf(options, options.operands.slice(-1)), true)]
      : [],
  apply: (args, options, { knownInput }) => {
    const { given, operands } = parseOptions(args, "R|reverse cached p=");
    // A patch that is made on the spot is most likely `git diff`.
    if (operands.some((path) => path !== "-") || knownInput) return [];
    if (given.has("cached")) return given.has("reverse") ? [] : [stage([])];
    return options && given.has("reverse") ? [discard([], false)] : [];
  },
  "checkout-index": (_, options) =>
    options && hasAny(options, "f force") && !hasAny(options, "prefix")
      ? [discard(pathspecsOf(options), false)]
      : [],
  "read-tree": (_, options) =>
    options && hasAny(options, "reset") ? [discard([], true, options.operands[0])] : [],
  merge: sequence(false),
  "cherry-pick": sequence(false),
  revert: sequence(false),
  am: sequence(false),
  rebase: sequence(true),
  pull: () => [MOVE],
};

/** What a call of git does to uncommitted work. */
export function effectsOf(verb: string, args: readonly string[], facts: Facts): GitEffect[] {
  if (asksForHelp(parseOptions(args.slice(0, 1), ""))) return [];
  const reading = rowOf(READINGS, verb);
  return reading ? reading(args, rewriteOptions(verb, args), facts) : stashEffects(verb, args);
}
