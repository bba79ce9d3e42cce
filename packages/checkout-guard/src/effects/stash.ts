import { rowOf } from "../model/lookup.js";
import { hasAny, parseOptions } from "../model/options.js";
import { isExact } from "../model/text.js";
import type { GitEffect } from "./types.js";

const STASH = /^(refs\/)?stash(@\{|\^|$)/;

const TAKERS: Record<string, { applies: boolean; drops: boolean }> = {
  apply: { applies: true, drops: false },
  pop: { applies: true, drops: true },
  branch: { applies: true, drops: true },
  drop: { applies: false, drops: true },
};

/** The number in `stash@{2}`, or in a bare `2`. */
function entryOf(name = "0"): number | "unknown" {
  const number = /^(?:(?:refs\/)?stash(?:@\{(\d+)\})?(?:\^\d)?|(\d+))$/.exec(name);
  return number ? Number(number[1] ?? number[2] ?? 0) : "unknown";
}

/** Taking files from a revision that is a stash entry applies that entry, in part. */
export function stashNamedBy(revision: string | undefined): GitEffect[] {
  if (!revision || !STASH.test(revision)) return [];
  return [
    { type: "stash-take", entry: entryOf(revision), applies: true, drops: false },
    { type: "stage", pathspecs: [], untracked: false, ignored: false },
  ];
}

/** What `git stash` does to the stash, or a verb that reaches its ref directly. */
export function stashEffects(verb: string, args: readonly string[]): GitEffect[] {
  const options = parseOptions(
    args,
    "m|message= u|include-untracked a|all pathspec-from-file= expire= n|dry-run",
  );
  const { operands, separator } = options;
  const [subcommand = "push", ...rest] = separator === 0 ? ["push", ...operands] : operands;
  const drop = (entry: number | "all" | "unknown"): GitEffect[] => [
    { type: "stash-take", entry, applies: false, drops: true },
  ];
  if (verb === "update-ref") return operands[0] === "refs/stash" && hasAny(options, "d") ? drop("all") : [];
  if (verb === "reflog") {
    const named = rest.find((name) => STASH.test(name));
    if (hasAny(options, "dry-run") || !/^(expire|delete|drop)$/.test(subcommand)) return [];
    if (subcommand === "delete") return named ? drop(entryOf(named)) : [];
    return named || (hasAny(options, "all") && hasAny(options, "expire")) ? drop("all") : [];
  }
  if (verb !== "stash") return [];
  if (subcommand === "clear" || !isExact(subcommand)) return drop("all");
  const taker = rowOf(TAKERS, subcommand);
  if (taker) return [{ type: "stash-take", entry: entryOf(rest[subcommand === "branch" ? 1 : 0]), ...taker }];
  if (!/^(push|save|store)$/.test(subcommand)) return [];
  const pathspecs = subcommand === "push" && rest.every(isExact) ? rest : [];
  return [{ type: "stash-push", pathspecs, untracked: hasAny(options, "include-untracked all") }];
}
