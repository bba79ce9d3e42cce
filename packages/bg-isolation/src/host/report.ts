import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { exists, unlessMissing } from "@handrail/basics";
import type { RunInfo } from "../api/results.js";
import { definedOnly, describeRun } from "../journal/describe.js";
import { type IsolatedRun, isIsolated, type Run } from "../journal/run.js";

/** Many runs as {@link reportRun} gives them, with no promise made for those that need no look at the disk. */
export async function reportRuns(runs: Run[]): Promise<RunInfo[]> {
  const reports = runs.map(describeRun);
  for (let index = 0; index < runs.length; index++) {
    if (reports[index]?.worktreePath) reports[index] = await reportRun(runs[index] as Run);
  }
  return reports;
}

/**
 * A run as callers see it. The journal names a branch and a folder before they are made, so for a run that ended
 * without its clean-up, only those that exist are reported. Runs no git.
 */
export async function reportRun(run: Run): Promise<RunInfo> {
  const info = describeRun(run);
  if (run.phase !== "ended" || !info.worktreePath || !isIsolated(run)) return info;
  // What cannot be read may well exist, and must not fail the listing of other runs.
  const [hasFolder, hasBranch] = await Promise.all(
    [exists(info.worktreePath), branchExists(run)].map((check) => check.catch(() => true)),
  );
  return definedOnly({
    ...info,
    branch: hasBranch ? info.branch : undefined,
    worktreePath: hasFolder ? info.worktreePath : undefined,
    canApply: hasFolder ? info.canApply : run.saved?.work !== undefined,
  });
}

/** Only git can read a reftable, so there the journal is believed. */
async function branchExists({ worktree: { commonDir }, branch }: IsolatedRun): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  if ((await exists(join(commonDir, ref))) || (await exists(join(commonDir, "reftable")))) return true;
  return (await unlessMissing(readFile(join(commonDir, "packed-refs"))))?.includes(` ${ref}\n`) === true;
}
