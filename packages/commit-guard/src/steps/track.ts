import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type Checkout, unhurried } from "../checkout/checkout.js";
import { forCaller } from "../checkout/paths.js";
import type { BeginOptions, TrackOptions } from "../options.js";
import { readOpenSteps } from "../state/ledger.js";
import { findJoinedTurns, takeTurn } from "../turns/turn.js";
import { closeStep, openStep } from "./lifecycle.js";
import { stepScope } from "./scope.js";

/** A step of `begin` may never end, so it is waited for only while it is young. */
const PATIENCE_MS = 5000;
const POLL_MS = 25;

/** Runs `action` as one step, and returns how it ended. Only the guard's own faults are thrown. */
export async function track<T>(
  checkout: Checkout,
  action: () => T | Promise<T>,
  { paths, uncertain, onChanged }: TrackOptions,
): Promise<PromiseSettledResult<T>> {
  const scope = await stepScope(checkout, paths);
  return takeTurn(checkout, async (turns) => {
    await waitForBegunSteps(checkout);
    const uid = await openStep(checkout, { scope, turns, uncertain });
    const [outcome] = await Promise.allSettled([(async () => action())()]);
    try {
      // What an aborted action changed must be recorded too.
      const changed = await closeStep(unhurried(checkout), uid);
      onChanged?.(forCaller(checkout, changed ?? []));
    } catch (error) {
      // The action's own failure says more. Either way the step stays open, and its changes become unclaimed.
      if (outcome.status === "fulfilled") throw error;
    }
    return outcome as PromiseSettledResult<T>;
  });
}

/** Opens a step without waiting for a turn, and returns its id. */
export async function begin(checkout: Checkout, { paths, uncertain, stepId }: BeginOptions): Promise<string> {
  const [scope, turns] = await Promise.all([stepScope(checkout, paths), findJoinedTurns(checkout)]);
  const uid = randomUUID();
  const key = stepId ?? uid;
  await openStep(checkout, { scope, turns, uncertain, uid, key });
  return key;
}

async function waitForBegunSteps(checkout: Checkout): Promise<void> {
  const deadline = Date.now() + Math.min(PATIENCE_MS, checkout.timeoutMs);
  while (Date.now() < deadline) {
    const others = (await readOpenSteps(checkout)).filter(
      ({ key, record }) => key !== undefined && record !== checkout.id,
    );
    if (others.every(({ startedAt }) => Date.now() - startedAt > PATIENCE_MS)) return;
    await delay(POLL_MS, undefined, { signal: checkout.signal });
  }
}
