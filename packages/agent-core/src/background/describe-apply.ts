import type { ApplyResult, Conflict } from "@handrail/bg-isolation";
import { pathList, shorten } from "../wording.js";

const MOST_FILES_SHOWN = 10;
const MOST_HUNKS_SHOWN = 5;

/** What became of an `apply`, for the person or the model. */
export function describeApply(result: ApplyResult): { ok: boolean; text: string } {
  if (result.status === "refused") return { ok: false, text: result.reason };
  if (result.status === "conflict") {
    const lines = [
      `Nothing was applied: the run's change conflicts with later edits in ${pathList(result.paths)}. Its work is kept.`,
      ...(result.conflicts ?? []).slice(0, MOST_FILES_SHOWN).flatMap(describeConflict),
    ];
    return { ok: false, text: lines.join("\n") };
  }
  const sentences = [
    result.status === "applied" ? `Applied to ${pathList(result.paths)}.` : "There is nothing to apply.",
    result.marked &&
      `Conflict markers to resolve are in ${pathList(result.marked)}. Once resolved, such a file is part yours: commit it whole, with --include PATH.`,
    result.conflicted && `Left out, as conflicts: ${pathList(result.conflicted)}.`,
    result.leftOut &&
      `Left out, as conflicts in files that the checkout ignores: ${pathList(result.leftOut)}.`,
    result.skipped && `Left out, as submodules or nested repositories: ${pathList(result.skipped)}.`,
  ];
  return { ok: true, text: sentences.filter(Boolean).join(" ") };
}

function describeConflict({ path, reason, hunks }: Conflict): string[] {
  const side = (who: string, text: string): string =>
    shorten(text.trimEnd() || "(nothing)", 500).replace(/^/gm, `  ${who} | `);
  return [
    `${path}: ${reason}`,
    ...hunks
      .slice(0, MOST_HUNKS_SHOWN)
      .flatMap(({ line, yours, theirs }) => [`  line ${line}`, side("you", yours), side("run", theirs)]),
  ];
}
