import type { ApplyResult, Conflict } from "@handrail/bg-isolation";
import { listing } from "../terminal/output.js";

const MAX_LINES_SHOWN = 10;

/** What `apply` did, or why it did nothing. */
export function describeApply(runId: string, result: ApplyResult): string[] {
  if (result.status === "refused") return [result.reason];
  if (result.status === "conflict") {
    const { conflicts = [] } = result;
    return [
      "No file was changed, since the run's change conflicts with yours.",
      ...conflicts.flatMap(describeConflict),
      ...waysPast(conflicts, runId),
    ];
  }
  return [
    ...(result.status === "applied" ? listing("Applied:", result.paths) : ["Nothing to apply."]),
    ...listing("Conflict markers for you to resolve are in:", result.marked),
    ...(result.marked
      ? ["Once resolved, such a file is part yours: commit it whole, with --include PATH."]
      : []),
    ...listing("Left as they are, since they conflict:", result.conflicted),
    ...listing("Left as they are, since they conflict and your checkout ignores them:", result.leftOut),
    ...listing("Submodules and nested repositories, which are not applied:", result.skipped),
  ];
}

function describeConflict({ path, reason, hunks }: Conflict): string[] {
  const side = (who: string, text: string): string[] => {
    const lines = text === "" ? ["(nothing)"] : text.replace(/\r?\n$/, "").split(/\r?\n/);
    const more = lines.length > MAX_LINES_SHOWN ? [`(and ${lines.length - MAX_LINES_SHOWN} more lines)`] : [];
    return [...lines.slice(0, MAX_LINES_SHOWN), ...more].map((line) => `    ${who} | ${line}`);
  };
  return [
    `${path}: ${reason}`,
    ...hunks.flatMap(({ line, yours, theirs }) => [
      `  line ${line}`,
      ...side("you", yours),
      ...side("run", theirs),
    ]),
  ];
}

function waysPast(conflicts: Conflict[], runId: string): string[] {
  const skip = `To apply the other files:         handrail apply --skip-conflicts ${runId}`;
  // A binary or deleted file cannot hold markers.
  const markable = conflicts.filter(({ hunks }) => hunks.length > 0);
  if (markable.length === 0) return [skip];
  const flags = markable.length < conflicts.length ? "--markers --skip-conflicts" : "--markers";
  return [skip, `To get both versions in the file: handrail apply ${flags} ${runId}`];
}
