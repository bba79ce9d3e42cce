import { posix } from "node:path";
import type { RunInfo, ScheduleInfo } from "../api/results.js";
import type { Run, Schedule } from "./state.js";

/** The run's ref that no push or list of branches shows. It holds first the baseline, then the work above it. */
export function privateRef(runId: string): string {
  return `refs/handrail/runs/${runId}`;
}

/** Turns paths from the top of the checkout into paths from the workspace. */
export function fromWorkspace(prefix: string, paths: readonly string[]): string[] {
  return paths.map((path) => posix.relative(`/${prefix}`, `/${path}`) + (path.endsWith("/") ? "/" : ""));
}

/** A run as callers see it: a copy, with no field that is `undefined`. */
export function describeRun(run: Run): RunInfo {
  const { saved, worktree, phase } = run;
  const outcome = phase === "ended" ? run.outcome : undefined;
  const hasFolder = run.folder === "fresh" || run.folder === "used";
  const relative = (paths: string[] | undefined): string[] | undefined =>
    paths?.length ? fromWorkspace(worktree?.prefix ?? "", paths) : undefined;
  return definedOnly({
    runId: run.runId,
    status: outcome?.status ?? (phase === "running" ? "running" : "queued"),
    task: run.request.task,
    meta: copyOf(run.request.meta),
    isolation: worktree || run.request.isolation === "worktree" ? "worktree" : "none",
    cwd: run.cwd,
    scheduleId: run.scheduleId,
    createdAt: run.createdAt,
    startedAt: run.startedAt,
    endedAt: run.endedAt,
    summary: outcome?.summary,
    error: outcome?.error,
    branch: (saved ? saved.tip : hasFolder) ? run.branch : undefined,
    ref: saved?.work && !saved.tip ? privateRef(run.runId) : undefined,
    worktreePath: hasFolder ? worktree?.path : undefined,
    note: saved?.note,
    unseen: relative(run.unseen),
    leftOut: relative(saved?.leftOut),
    canApply: phase === "ended" && (saved?.work !== undefined || run.folder === "used"),
    applied: run.applied === true,
    discarded: run.discarded === true,
  });
}

/** A schedule as callers see it. */
export function describeSchedule(schedule: Schedule): ScheduleInfo {
  const { id, when, timeZone, missed, overlap, nextAt, lastRunId, lastSkip } = schedule;
  const { task, meta, isolation } = schedule.request;
  return copyOf(
    definedOnly({ id, task, meta, when, timeZone, isolation, missed, overlap, nextAt, lastRunId, lastSkip }),
  );
}

/** The object without its `undefined` fields. */
export function definedOnly<T extends object>(fields: T): T {
  const defined: Partial<T> = {};
  for (const name in fields) if (fields[name] !== undefined) defined[name] = fields[name];
  return defined as T;
}

function copyOf<T>(json: T): T {
  return typeof json === "object" ? (JSON.parse(JSON.stringify(json)) as T) : json;
}
