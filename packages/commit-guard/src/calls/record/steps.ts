import { randomUUID } from "node:crypto";
import { currentOwner } from "@handrail/durable-file";
import { finishInterruptedCommits } from "../../apply/journal.js";
import type { Claim } from "../../attribute/author.js";
import type { Checkout } from "../../checkout/checkout.js";
import { forCaller, parentsOf, shown } from "../../checkout/paths.js";
import type { Began, Ended, Fact } from "../../log/entry.js";
import type { OpenStep } from "../../log/fold.js";
import { type Log, withLog } from "../../log/log.js";
import { NO_FILE, type Version, whyNotKept } from "../../log/version.js";
import { areSmallFiles } from "../../observe/look.js";
import { observe } from "../../observe/observe.js";
import type { EndOptions } from "../../options.js";
import type { EndResult } from "../../results.js";
import { putReported } from "./saved.js";
import { pathsInCheckout, type Scope } from "./scope.js";
import { turnOf } from "./turns.js";

/** A file's time comes from a clock that lags, and a host rounds its own. */
const CLOCK_SLACK_MS = 20;

/** Opens a step and returns its id. An open step with the same key is given up: its end never came. */
export function openStep(
  checkout: Checkout,
  opening: Scope & Pick<Began, "locks" | "key" | "outlivesTurn">,
): Promise<string> {
  const { id: agent, prefix } = checkout;
  return withLog(checkout, async (log) => {
    await finishInterruptedCommits(log);
    const asksGit = opening.writes !== "paths" || !(await areSmallFiles(log, opening.scope));
    const givesUp = (step: OpenStep): boolean =>
      opening.key !== undefined && step.key === opening.key && step.agent === agent;
    const { facts, clock } = await observe(log, { ...opening, asksGit, givesUp, beginsStep: true });
    const { turn, starts } = turnOf(log);
    const leaveOut = checkout.leaveOut.filter((path) => !path.startsWith(".git/"));
    const step = randomUUID();
    const opener = await currentOwner();
    await log.append([
      ...facts,
      ...starts,
      { type: "began", ...opening, step, agent, turn, prefix, leaveOut, asksGit, opener, clock },
    ]);
    return step;
  });
}

/** Ends the step with this key or id. `at` is when the caller said so. */
export function closeStep(
  checkout: Checkout,
  name: string,
  options: EndOptions,
  at: number,
): Promise<EndResult> {
  return withLog(checkout, async (log) => {
    const find = (): OpenStep | undefined =>
      log.fold.steps.find(({ step, key, agent }) => step === name || (key === name && agent === checkout.id));
    const open = find();
    if (!open) return { status: "not-open" };
    await finishInterruptedCommits(log);
    const former = await readFormer(log, options.former ?? {});
    const more = former.map(([path]) => path);
    // A path that held nothing may have become a folder.
    const asksGit = open.asksGit || !(await areSmallFiles(log, open.scope));
    const { facts } = await observe(log, { ...open, asksGit, scope: [...open.scope, ...more], locks: [] });
    const isOver = facts.some((fact) => fact.type === "ended" && fact.step === open.step);
    const startedAt =
      options.durationMs === undefined ? undefined : Math.floor(at - options.durationMs - CLOCK_SLACK_MS);
    const ended: Ended & { at: number } = {
      type: "ended",
      step: open.step,
      at,
      startedAt,
      former: former.length > 0 ? former : undefined,
      hasFailed: options.failed || undefined,
      isUncertain: options.uncertain || undefined,
    };
    await log.append(isOver ? facts : [...facts, ended]);
    return isOver ? { status: "not-open" } : resultOf(checkout, open, startedAt ?? 0, more);
  });
}

function resultOf(checkout: Checkout, { changed }: OpenStep, startedAt: number, more: string[]): EndResult {
  const own = changed.filter(([, at]) => (at ?? startedAt) >= startedAt);
  // Of an ignored folder whose files were all kept, nothing is lost.
  const folders = new Set(own.some(([, , lost]) => lost) ? own.flatMap(([path]) => parentsOf(path)) : []);
  const files = own.filter(([path, , lost]) => !(lost && folders.has(path)));
  const notKept = files.flatMap(([path, , lost]) => {
    const reason = lost && whyNotKept(lost, checkout.maxFileBytes);
    return reason ? { path: shown(checkout, path), reason } : [];
  });
  const paths = forCaller(checkout, [...files.map(([path]) => path), ...more]);
  return { status: "ended", paths, ...(notKept.length > 0 && { notKept }) };
}

async function readFormer(log: Log, former: NonNullable<EndOptions["former"]>): Promise<[string, Version][]> {
  const found: [string, Version][] = [];
  for (const [name, content] of Object.entries(former)) {
    const path = (await pathsInCheckout(log.checkout, [name])).at(-1);
    const version =
      path !== undefined && (content === null ? NO_FILE : await putReported(log, path, content));
    if (path !== undefined && version) found.push([path, version]);
  }
  return found;
}

/** Logs what has happened to these files since the last look as a step of a turn's. It is for a commit's hooks. */
export function creditHooks(
  checkout: Checkout,
  paths: string[],
  claim: Claim,
  locks: string[],
): Promise<void> {
  return withLog(checkout, async (log) => {
    const { facts } = await observe(log, { scope: paths, asksGit: false });
    if (facts.length === 0) return;
    const step = randomUUID();
    const scope = { writes: "paths", scope: paths, targets: paths, asksGit: false, clock: 0 } as const;
    const began: Fact = {
      type: "began",
      step,
      ...claim,
      ...scope,
      prefix: checkout.prefix,
      locks,
      opener: await currentOwner(),
    };
    await log.append([began, ...facts, { type: "ended", step }]);
  });
}
