import { plainText } from "../text.js";
import type { Attempt, GateResult, RepairLoopResult, Suppression } from "../types.js";

const PATHS_NAMED = 10;

/** How the loop ended, before it is put into words. */
export type Ending =
  { status: Exclude<RepairLoopResult["status"], "tampered"> } | { status: "tampered"; paths: string[] };

/** What the loop did. */
interface Course {
  attempts: Attempt[];
  lastGate?: GateResult;
  suppressions: Suppression[];
}

/** Makes the loop's result. */
export function report(ending: Ending, { attempts, lastGate: gate, suppressions }: Course): RepairLoopResult {
  const result = {
    ...ending,
    attempts,
    ...(gate && { gate }),
    message: plainText(describe(ending, attempts, gate)),
  };
  if (suppressions.length === 0) return result;
  const places = plainText(list(suppressions.map(({ path, line }) => `${path}:${line}`)));
  return {
    ...result,
    suppressions,
    message: `${result.message} Review where a repair silenced a check: ${places}.`,
  };
}

function describe(ending: Ending, attempts: Attempt[], gate: GateResult | undefined): string {
  const last = attempts.at(-1);
  const repairs = attempts.length === 1 ? "1 repair" : `${attempts.length} repairs`;
  const edits = last ? " Any edits so far are still in place." : "";
  const receipt = last?.receiptPath ? ` Its receipt is ${last.receiptPath}.` : "";
  switch (ending.status) {
    case "passed":
      return "The gate passes. Nothing needed repair.";
    case "repaired":
      return `The gate passes after ${repairs}.`;
    case "exhausted":
      return `The gate still fails after ${repairs}. Allow more attempts, or fix it by hand.${edits}`;
    case "stalled":
      return `The gate fails in the same way after ${repairs}. Try another agent, or fix it by hand.${edits}`;
    case "tampered":
      return `A repair changed protected files, so the gate cannot be trusted: ${list(ending.paths)}. Review or undo these changes.`;
    case "repair-failed":
      return `${last?.error}${receipt}`;
    case "timeout":
      return `Time ran out before the gate passed. Allow more time.${edits}`;
    case "aborted":
      return `Cancelled before the gate passed.${edits}`;
    case "cleanup-unverified":
      return `${last?.error ?? "A process that the gate started may still be running."} End it before you try again.`;
    case "gate-not-started":
      return `The gate did not run. ${gate?.output}`;
  }
}

function list(paths: string[]): string {
  const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : "";
  return `${paths.slice(0, PATHS_NAMED).join(", ")}${more}`;
}
