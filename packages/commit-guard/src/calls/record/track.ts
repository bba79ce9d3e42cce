import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Checkout, unhurried } from "../../checkout/checkout.js";
import { inspect } from "../../checkout/files.js";
import { within } from "../../checkout/paths.js";
import { CommitGuardError } from "../../error.js";
import { findJoinedLocks, type Lane, withCheckoutLock } from "../../lock/lock.js";
import { readFold } from "../../log/file.js";
import type { OpenStep } from "../../log/fold.js";
import type { BeginOptions, TrackOptions } from "../../options.js";
import { type Scope, scopeOf } from "./scope.js";
import { closeStep, openStep } from "./steps.js";

/** A step of `begin` may never end, so it is waited for only while it is young. */
const PATIENCE_MS = 5000;

const POLL_MS = 25;

const LANES: Record<Scope["writes"], Lane> = {
  paths: "files",
  only: "files",
  check: "commands",
  anything: "commands",
  all: "both",
};

/** Runs `action` as one step, and returns how it ended. Only the guard's own faults are thrown. */
export async function track<T>(
  checkout: Checkout,
  action: () => T | Promise<T>,
  options: TrackOptions,
): Promise<PromiseSettledResult<T>> {
  const run = async (): Promise<PromiseSettledResult<T>> =>
    (await Promise.allSettled([(async () => action())()]))[0] as PromiseSettledResult<T>;
  const scope = await scopeOf(checkout, options);
  if (!scope) {
    const outcome = await run();
    await demandRepository(checkout);
    options.onChanged?.([]);
    return outcome;
  }
  return withCheckoutLock(
    checkout,
    { lane: LANES[scope.writes], doing: scope.command ?? "a step" },
    async (locks) => {
      await waitForBegunSteps(checkout, scope);
      const step = await openStep(checkout, { ...scope, locks });
      const outcome = await run();
      const at = Date.now();
      await demandRepository(checkout);
      try {
        // What an aborted action changed must be recorded too.
        const ended = await closeStep(unhurried(checkout), step, {}, at);
        options.onChanged?.(ended.status === "ended" ? ended.paths : []);
        if (ended.status === "ended" && ended.notKept) options.onNotKept?.(ended.notKept);
      } catch (error) {
        // The action's own failure says more. Either way the step stays open, and its changes become unclaimed.
        if (outcome.status === "fulfilled") throw error;
      }
      return outcome;
    },
  );
}

/** Opens a step without waiting for another, and returns its id. */
export async function begin(checkout: Checkout, options: BeginOptions): Promise<string> {
  const key = options.stepId ?? randomUUID();
  const scope = await scopeOf(checkout, options);
  const outlivesTurn = options.outlivesTurn || undefined;
  if (scope)
    await openStep(checkout, { ...scope, key, outlivesTurn, locks: await findJoinedLocks(checkout) });
  return key;
}

async function demandRepository({ root, gitDir }: Checkout): Promise<void> {
  const found = await Promise.all([inspect(join(root, ".git")), inspect(join(gitDir, "HEAD"))]);
  if (found.every(Boolean)) return;
  const message = `The step deleted the git directory of ${root}. Its history is gone, and nothing can be undone.`;
  throw new CommitGuardError("REPOSITORY_REMOVED", message);
}

async function waitForBegunSteps(checkout: Checkout, own: Scope): Promise<void> {
  const deadline = Date.now() + Math.min(PATIENCE_MS, checkout.timeoutMs);
  const isInTheWay = (step: OpenStep): boolean => {
    if (step.key === undefined || step.agent === checkout.id || Date.now() - step.at > PATIENCE_MS)
      return false;
    const lanes = [LANES[step.writes], LANES[own.writes]];
    const overlaps = step.scope.some(within(own.scope)) || own.scope.some(within(step.scope));
    return overlaps && (lanes[0] === lanes[1] || lanes.includes("both"));
  };
  for (let polls = 0; Date.now() < deadline; polls++) {
    const other = (await readFold(checkout.state))?.fold.steps.find(isInTheWay);
    if (!other) return;
    if (polls === 0)
      checkout.onWait?.({ id: other.agent, doing: other.command ?? "a step", since: other.at });
    await delay(POLL_MS, undefined, { signal: checkout.signal });
  }
}
