import { type FileState, isBinary, mergeStates, withEndingsOf } from "@handrail/worktree-merge";
import type { Conflict } from "../api/results.js";
import { bytesOf } from "../save/versions.js";
import { isClash, splitRegions, toBytes, withMarkers } from "./regions.js";

/** One file as the run found it, as the person has it at `path`, and as the run left it. */
export interface Sides {
  path: string;
  base: FileState;
  yours: FileState;
  theirs: FileState;
  /** The name that the run gave it, which is free. */
  renamedTo?: string;
}

/** What becomes of a file. With a `conflict`, `result` holds markers, or is missing if it cannot. */
export interface Merge extends Sides {
  result?: FileState;
  conflict?: Omit<Conflict, "path">;
}

const MAX_MARKED_BYTES = 16 * 1024 * 1024;

/** Merges one file. Unless `hasModes`, git does not trust the executable bit. */
export function mergeFile(sides: Sides, { hasModes, runId }: { hasModes: boolean; runId: string }): Merge {
  const [base, theirs] = withEndingsOf(sides.yours, sides.base, sides.theirs);
  // A bit that git does not trust is no edit, and must not stop a deletion.
  const isModeNoise =
    !hasModes && theirs.kind === "absent" && base.kind === "file" && sides.yours.kind === "file";
  const yours = isModeNoise ? { ...sides.yours, executable: base.executable } : sides.yours;
  const result = mergeStates(base, yours, theirs, { strict: true });
  if (result) return { ...sides, result };

  const isText = [base, yours, theirs]
    .map(bytesOf)
    .every((bytes) => bytes.length <= MAX_MARKED_BYTES && !isBinary(bytes));
  const hasLines = isText && yours.kind === "file" && theirs.kind === "file";
  const regions = hasLines ? splitRegions(bytesOf(base), yours.content, theirs.content) : [];
  const hunks = regions.filter(isClash).map((clash) => ({
    line: clash.line,
    yours: toBytes(clash.yours).toString(),
    theirs: toBytes(clash.theirs).toString(),
  }));
  const conflict = { reason: reasonFor(sides, hunks.length > 0), hunks };
  if (!hasLines || hunks.length === 0) return { ...sides, conflict };
  const { executable } = base.kind === "file" && base.executable === yours.executable ? theirs : yours;
  return {
    ...sides,
    conflict,
    result: { kind: "file", content: withMarkers(regions, `run ${runId}`), executable },
  };
}

function reasonFor({ base, yours, theirs }: Sides, hasLines: boolean): string {
  if (yours.kind === "absent") return "The run changed it, and your checkout does not have it.";
  if (theirs.kind === "absent") return "The run deleted it, and you changed it.";
  if (base.kind === "absent") return "You and the run both made it.";
  return hasLines
    ? "You and the run changed the same lines."
    : "You and the run both changed it, and it does not merge by lines.";
}
