import { dirname } from "node:path";
import { findCheckout, realPath } from "@handrail/basics";
import type { Settings } from "../settings.js";
import type { AfterOptions, CallOptions, Report, RunOptions, ToolCall } from "../types.js";
import { type CallNote, digest, leaveNote, takeNote } from "./notes.js";
import { isRemoved, noticesOf } from "./notices.js";
import { besides, placeIn, type Step, stepFor, writesOf } from "./step.js";

/** A call that may go ahead. */
export interface Admitted {
  step: Step | undefined;
  discarded: string[];
}

/** Opens the step of a call that {@link closeStep} ends, perhaps in another process. */
export async function openStep(
  callId: string,
  { step, discarded }: Admitted,
  settings: Settings,
  { signal, timeoutMs }: CallOptions,
): Promise<void> {
  const checkout = step && (await findCheckout(settings.cwd));
  if (!checkout) return;
  const guard = await settings.commitGuard();
  await guard.begin({ ...step, stepId: digest(settings.id, callId), signal, timeoutMs });
  if (step.paths) return;
  await leaveNote(settings.id, callId, await realPath(settings.cwd), { gitDir: checkout.gitDir, discarded });
}

/** The note of a call. Once `.git` has gone, a caller no longer knows which folder above it was the workspace. */
async function findNote(
  id: string,
  callId: string,
  folder: string,
  upwards: boolean,
): Promise<CallNote | undefined> {
  const note = await takeNote(id, callId, folder);
  if (note || !upwards || dirname(folder) === folder) return note;
  return findNote(id, callId, dirname(folder), true);
}

async function formerIn(
  workspace: string,
  former: AfterOptions["former"] = {},
): Promise<AfterOptions["former"]> {
  const entries = await Promise.all(
    Object.entries(former).map(async ([path, text]) => [await placeIn(workspace, path), text] as const),
  );
  return Object.fromEntries(entries.filter(([place]) => place !== undefined));
}

/** Ends the step that {@link openStep} began, if it did. */
export async function closeStep(
  call: ToolCall & { id: string },
  settings: Settings,
  options: AfterOptions,
): Promise<Report> {
  const { cwd, id } = settings;
  const checkout = await findCheckout(cwd);
  const note = call.paths ? undefined : await findNote(id, call.id, await realPath(cwd), !checkout);
  if (note && (await isRemoved(note))) return { changed: [], notices: await noticesOf(note, [], settings) };
  // Read again after it has run, a command may seem to write less than it did. The note says that a step is open.
  if (!checkout || !(note || (await stepFor(call, await writesOf(call, settings, options), settings))))
    return { changed: [], notices: [] };
  const guard = await settings.commitGuard();
  const ending = { ...options, former: await formerIn(cwd, options.former) };
  const result = await guard.end(digest(id, call.id), ending);
  const changed = result.status === "ended" ? result.paths : [];
  return { changed, notices: note ? await noticesOf(note, changed, settings) : [] };
}

/** Runs an action as a step, after any other that it must wait for. */
export async function runStep<Value>(
  action: () => Value | Promise<Value>,
  { step, discarded }: Admitted,
  settings: Settings,
  { onFinished, discard: _, alongside = [], ...options }: RunOptions,
): Promise<Report & { value: Value }> {
  const report: Report = { changed: [], notices: [] };
  const checkout = step && (await findCheckout(settings.cwd));
  const note = checkout && { gitDir: checkout.gitDir, discarded };
  let running: Promise<Value> | undefined;
  const start = (): Promise<Value> => {
    running = (async () => action())();
    return running;
  };
  try {
    if (!note) return Object.assign(report, { value: await start() });
    const onChanged = (paths: string[]): void => {
      report.changed = paths;
    };
    const guard = await settings.commitGuard();
    const value = await guard
      .track(start, { ...options, ...(await besides(step, alongside, settings)), onChanged })
      .catch(async (error) => {
        // Without a repository the step cannot be recorded. The notice says so, and the action's outcome stands.
        if (running && (await isRemoved(note))) return running;
        throw error;
      });
    return Object.assign(report, { value });
  } finally {
    if (note && running) report.notices = await noticesOf(note, report.changed, settings);
    onFinished?.({ changed: report.changed, notices: report.notices });
  }
}
