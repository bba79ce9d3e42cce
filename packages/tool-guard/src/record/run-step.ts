import { findCheckout } from "@handrail/basics";
import type { TrackOptions } from "@handrail/commit-guard";
import type { Settings } from "../settings.js";
import type { Report, RunOptions } from "../types.js";
import type { CallNote } from "./notes.js";
import { birthOf, isRemoved, NO_OUTCOME, noticesOf } from "./notices.js";
import { type Admitted, withBackgroundWrites } from "./step.js";

/** Runs an action as a step, after any other that it must wait for. */
export async function runStep<Value>(
  action: () => Value | Promise<Value>,
  { step, discarded }: Admitted,
  settings: Settings,
  { onFinished, alongside = [], onWait, signal, timeoutMs }: RunOptions,
): Promise<Report & { value: Value }> {
  const checkout = step && (await findCheckout(settings.cwd));
  const note: CallNote | undefined = checkout && { gitDir: checkout.gitDir, discarded };
  const outcome = { ...NO_OUTCOME };
  let running: Promise<Value> | undefined;
  const start = async (): Promise<Value> => {
    if (note) note.bornAt = await birthOf(note.gitDir);
    running = (async () => action())();
    return running;
  };
  const record = async (): Promise<Value> => {
    if (!step || !note) return start();
    const options: TrackOptions = {
      ...(await withBackgroundWrites(step, alongside, settings)),
      onChanged: (paths) => Object.assign(outcome, { paths }),
      onNotKept: (notKept) => Object.assign(outcome, { notKept }),
    };
    return (await settings.commitGuard())
      .track(start, { ...options, onWait, signal, timeoutMs })
      .catch(async (error) => {
        // Without a repository the step cannot be recorded. A notice says so, and the action's outcome stands.
        if (running && (await isRemoved(note))) return running;
        throw error;
      });
  };
  const [settled] = await Promise.allSettled([record()]);
  const report = { changed: [...outcome.paths], notices: await noticesOf(note, outcome, settings) };
  onFinished?.(report);
  if (settled.status === "rejected") throw settled.reason;
  return { ...report, value: settled.value };
}
