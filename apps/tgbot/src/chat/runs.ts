import type { RunReport } from "@handrail/agent-core";
import type { Bot } from "../bot.js";
import { PLACE } from "../telegram/place.js";
import { buttonsFor } from "./buttons.js";

const REMEMBERED_RUNS = 1000;

/** Pushes a finished background or scheduled run to the chat that started it. */
export async function announceRun(report: RunReport, { state, outbox, lifetime, log }: Bot): Promise<void> {
  const { runId, status, origin, text, canApply } = report;
  // A run of the terminal agent, with which the state directory may be shared.
  if (origin === undefined || !PLACE.test(origin)) return log(text);

  // Each start reports again what the model has not heard of yet. That suits only a run that is left to resume.
  const isUnfinished = status === "interrupted";
  if (isUnfinished ? lifetime.ending.aborted : state.data.announced.includes(runId)) return;
  if (!isUnfinished) state.data.announced = [...state.data.announced, runId].slice(-REMEMBERED_RUNS);
  const buttons = canApply ? buttonsFor(runId, "apply", "discard") : undefined;
  await outbox.post(origin, { parts: [{ markdown: text }], buttons });
}
