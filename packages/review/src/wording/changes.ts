import type { Changes, Hunk } from "@handrail/commit-guard";
import type { Voice } from "../desk.js";
import { commitAdvice, wordConflicts, wordSkips, wordUnclaimed, wordUnsettled } from "./decisions.js";
import { columns, type Line, lines } from "./lines.js";
import { count, showPath } from "./text.js";

/** Why a commit or an undo of a whole program's run asks first. */
export const UNCERTAIN = "Anything that you saved while the agent ran counts as its work.";

/** What must be said beside a diff. */
export function wordRemarks(changes: Changes, voice: Voice, isNarrowed: boolean): Line[] {
  const { paths, conflicts, conflictLines, presumed, uncertain } = changes;
  return lines(
    paths.length + conflicts.length === 0 &&
      `Nothing to commit: the agent has no uncommitted changes${isNarrowed ? " there" : ""}.`,
    paths.length > 0 && uncertain && presumed.length === 0 && UNCERTAIN,
    conflicts.length > 0 &&
      lines(
        "In conflict, so not in the diff:",
        wordConflicts(conflictLines, voice),
        commitAdvice(conflictLines, voice),
      ),
    wordUnsettled(presumed, voice),
    wordUnclaimed(changes.unclaimed, voice),
    wordSkips("Left out:", changes.skipReasons),
  );
}

/** The lines that each file gains and loses, and their sum. */
export function wordStat(hunks: readonly Hunk[]): Line[] {
  const files = new Map<string, { added: number; removed: number }>();
  const total = { added: 0, removed: 0 };
  for (const { path, added, removed } of hunks) {
    const file = files.get(path) ?? { added: 0, removed: 0 };
    files.set(path, file);
    for (const sum of [file, total]) {
      sum.added += added;
      sum.removed += removed;
    }
  }
  const binary = new Set(hunks.filter(({ patch }) => /^Binary files /m.test(patch)).map(({ path }) => path));
  const rows = [...files].map(([path, { added, removed }]) => [
    showPath(path),
    binary.has(path) ? "binary" : `+${added} -${removed}`,
  ]);
  const summary = `${count(files.size, "file")} changed, +${total.added} -${total.removed}`;
  return lines(columns(rows), files.size > 0 && { text: summary, style: "bold" });
}
