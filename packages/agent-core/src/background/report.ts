import type { RunInfo, ScheduleInfo, StartResult } from "@handrail/bg-isolation";
import { oneLine, pathList, shorten } from "../wording.js";
import { describeInterval } from "./interval.js";

/** Stored with each run and schedule. */
export interface RunMeta {
  origin?: string;
}

/** A background run that has ended, for the person. */
export interface RunReport {
  runId: string;
  status: RunInfo["status"];
  /** That of the conversation which started it. */
  origin: string | undefined;
  text: string;
  canApply: boolean;
}

/** The id of a run's own conversation and commit-guard record. */
export function sessionIdOf(runId: string): string {
  return `run-${runId}`;
}

/** An ended run as an app is told of it. */
export function reportOf(run: RunInfo<RunMeta>): RunReport {
  const { runId, status, meta, canApply } = run;
  return { runId, status, origin: meta?.origin, text: describeRun(run), canApply };
}

/** All that a person or the model needs to know of a run. */
export function describeRun(run: RunInfo<RunMeta>): string {
  return [
    `Background run ${run.runId} ${run.endedAt === undefined ? "is " : ""}${run.status}: ${oneLine(run.task)}`,
    shorten(run.error ?? run.summary ?? "", 4000),
    whereItsWorkIs(run),
    run.note,
    run.unseen?.length ? `It could not see these as you have them: ${pathList(run.unseen)}.` : "",
  ]
    .filter(Boolean)
    .join("\n");
}

function whereItsWorkIs(run: RunInfo<RunMeta>): string {
  const { runId, status, elsewhere, isolation, branch, canApply, applied, discarded, startedAt, endedAt } =
    run;
  if (endedAt === undefined || startedAt === undefined) return "";
  if (isolation === "none")
    return `It worked in place. To see, commit or undo its edits: /resume ${sessionIdOf(runId)}`;
  if (applied || discarded) return applied ? "Its work was applied." : "Its work was discarded.";
  if (elsewhere && status === "interrupted")
    return `It may have gone on at a worker.\nTo carry on with it: /runs resume ${runId}`;
  return canApply
    ? `Its work${branch ? ` is on branch ${branch} and` : ""} is not applied yet.`
    : "It changed no file.";
}

/** Where a run that has just started works. */
export function describeStart(result: Extract<StartResult, { status: "started" }>): string {
  if (result.elsewhere) {
    const unseen = result.unseen?.length
      ? ` It does not see these as you have them: ${pathList(result.unseen)}.`
      : "";
    return `Started background run ${result.runId} on the queue.${unseen}`;
  }
  return `Started background run ${result.runId} ${result.isolation === "none" ? "in place" : "in a worktree of its own"}.`;
}

/** A schedule in one line. */
export function describeSchedule({ id, task, when, timeZone, nextAt }: ScheduleInfo<RunMeta>): string {
  const next =
    nextAt === undefined
      ? "no more slots"
      : `next ${new Date(nextAt).toLocaleString("sv-SE", { timeZone })} ${timeZone}`;
  return `${id}  ${describeWhen(when)}, ${next}  ${oneLine(task)}`;
}

function describeWhen(when: ScheduleInfo["when"]): string {
  if ("cron" in when) return `cron "${when.cron}"`;
  return "everyMs" in when ? `every ${describeInterval(when.everyMs)}` : "once";
}
