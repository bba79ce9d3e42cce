import { posix } from "node:path";
import type { RunInfo, ScheduleInfo } from "../api/results.js";
import { type IsolatedRun, isIsolated, type Run, type Schedule } from "./run.js";

/** The run's ref that no push or list of branches shows. It holds first the baseline, then the work above it. */
export function privateRef(runId: string): string {
  return `refs/handrail/runs/${runId}`;
}

/** The private ref that holds the commits which the run made and then left behind. */
export function strayRef(runId: string): string {
  return `refs/handrail/strays/${runId}`;
}

/** Turns paths from the top of the checkout into paths from the workspace. */
export function fromWorkspace(prefix: string, paths: readonly string[]): string[] {
  return paths.map((path) => posix.relative(`/${prefix}`, `/${path}`) + (path.endsWith("/") ? "/" : ""));
}

/** A run as callers see it: a copy, with no field that is `undefined`. Plain assignments keep a long list fast. */
export function describeRun(run: Run): RunInfo {
  const { request, phase, parent } = run;
  const outcome = phase === "ended" ? run.outcome : undefined;
  const info: RunInfo = {
    runId: run.runId,
    status: outcome?.status ?? (phase === "running" ? "running" : "queued"),
    task: request.task,
    isolation: run.worktree || request.isolation === "worktree" ? "worktree" : "none",
    cwd: run.cwd,
    createdAt: run.createdAt,
    canApply: phase === "ended" && (run.saved?.work !== undefined || run.folder === "used"),
    applied: run.applied === true,
    discarded: run.discarded === true,
  };
  if (run.startedAt !== undefined) info.startedAt = run.startedAt;
  if (run.endedAt !== undefined) info.endedAt = run.endedAt;
  if (outcome?.summary !== undefined) info.summary = outcome.summary;
  if (outcome?.error !== undefined) info.error = outcome.error;
  if (request.meta !== undefined) info.meta = copyOf(request.meta);
  if (request.elsewhere) info.elsewhere = true;
  if (run.scheduleId !== undefined) info.scheduleId = run.scheduleId;
  if (parent) {
    const checkoutRoot = run.checkout?.root ?? parent.cwd;
    info.parent = { runId: parent.runId, worktreePath: parent.path, checkoutRoot };
  }
  return isIsolated(run) ? Object.assign(info, describeWork(run)) : info;
}

function describeWork(run: IsolatedRun): Partial<RunInfo> {
  const { runId, saved, worktree } = run;
  const hasFolder = run.folder === "fresh" || run.folder === "used";
  const relative = (paths: string[] | undefined): string[] | undefined =>
    paths?.length ? fromWorkspace(worktree.prefix, paths) : undefined;
  const waiting =
    hasFolder && run.awaitsChildren && "Its folder stays until the runs that it started have ended.";
  return definedOnly({
    branch: (saved ? saved.tip : hasFolder) ? run.branch : undefined,
    ref: saved?.work && !saved.tip ? privateRef(runId) : undefined,
    strayRef: saved?.strays && strayRef(runId),
    worktreePath: hasFolder ? worktree.path : undefined,
    note: [saved?.note, waiting].filter(Boolean).join(" ") || undefined,
    unseen: relative(run.unseen),
    leftOut: relative(saved?.leftOut),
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
