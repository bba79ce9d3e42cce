import type { Checkout } from "../checkout/checkout.js";
import { together } from "../checkout/files.js";
import { within } from "../checkout/paths.js";
import { finishInterruptedCommits } from "../commit/journal.js";
import { compare } from "../snapshot/compare.js";
import { noteParked, parkedBetween, stagedByAgent } from "../snapshot/parked.js";
import { type Scope, type Snapshot, takeSnapshot } from "../snapshot/snapshot.js";
import { contentKey } from "../snapshot/version.js";
import { type Ledger, withLedger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";
import { noteBystanders } from "./bystanders.js";
import { reopenEdits } from "./resets.js";
import { indexOnlyBetween } from "./staging.js";
import { encloses, type OpenStep, type Standing, standingOf } from "./step.js";

/** Takes a snapshot of a scope, or returns the one that this boundary has taken already. */
export type Look = (scope: Scope, askGit: boolean) => Promise<Snapshot>;

/**
 * Brings the state up to the present, then runs `work` on it. Every open step's edits so far are recorded, so
 * that each edit lies in a span of time during which the same steps were open.
 */
export function atBoundary<T>(
  checkout: Checkout,
  work: (ledger: Ledger, look: Look) => Promise<T>,
): Promise<T> {
  return withLedger(checkout, async (ledger) => {
    await finishInterruptedCommits(ledger);
    const look = lookOnce(ledger);
    const watchers = await Promise.all(
      ledger.steps.map(async (step) => ({
        step,
        standing: await standingOf(checkout, step),
        covers: coverage(step.scope),
      })),
    );
    for (const { step } of watchers) {
      // The guard's own record will be needed, and can be read while git works.
      const [now] = await together(look(step.scope, step.baseline.askedGit), ledger.read());
      await recordEdits(ledger, step, now, watchers);
    }
    ledger.steps = watchers.filter(({ standing }) => standing !== "abandoned").map(({ step }) => step);
    return work(ledger, look);
  });
}

/** Makes a {@link Look} for one moment. */
export function lookOnce(ledger: Ledger): Look {
  const snapshots = new Map<string, Promise<Snapshot>>();
  return (scope, askGit) => {
    const key = JSON.stringify([scope, askGit || !scope.named]);
    const snapshot = snapshots.get(key) ?? takeSnapshot(ledger, scope, askGit);
    snapshots.set(key, snapshot);
    return snapshot;
  };
}

interface Watcher {
  step: OpenStep;
  standing: Standing;
  covers(path: string): boolean;
}

function coverage({ paths, leaveOut }: Scope): (path: string) => boolean {
  const [isInScope, isLeftOut] = [within(paths), within(leaveOut)];
  return (path) => isInScope(path) && !isLeftOut(path);
}

async function recordEdits(
  ledger: Ledger,
  step: OpenStep,
  now: Snapshot,
  watchers: Watcher[],
): Promise<void> {
  const then = step.baseline;
  const found = await compare(ledger, step.scope, then, now);
  step.parked = step.parked.concat(parkedBetween(then, now));
  step.baseline = now;
  step.changed = [
    ...new Set([
      ...step.changed,
      ...found.filter(({ ignored, untouched }) => !ignored && !untouched).map(({ path }) => path),
    ]),
  ];
  const indexOnly = indexOnlyBetween(then, now);
  if (indexOnly.length > 0) {
    const record = await ledger.change(step.record);
    record.indexOnly = [...(record.indexOnly ?? []), ...indexOnly];
    record.lastActivity = Math.max(record.lastActivity, step.startedAt);
  }
  // Of several open steps of one agent, the first to watch a path records its edit for them all.
  const own = found.filter(
    ({ path }) =>
      watchers.find((each) => each.step.record === step.record && each.covers(path))?.step === step,
  );
  if (own.length === 0) return;

  const record = await ledger.change(step.record);
  const written = new Set(record.edits.map(({ path }) => path));
  for (const edit of own)
    if (edit.unstaged && stagedByAgent(record, contentKey(edit.unstaged.version))) edit.unstaged = undefined;
  // A move of HEAD under a file matters only if the agent has written to that file.
  const edits = own.filter(({ path, untouched, unstaged }) => !untouched || unstaged || written.has(path));
  reopenEdits(record, edits);
  await noteParked(ledger, record, edits, then, now);
  noteBystanders(record, edits, then);
  for (const edit of edits) {
    const present = watchers.filter(({ covers }) => covers(edit.path));
    record.edits.push({
      ...edit,
      ...claim(step, present),
      unit: step.unit ?? record.unit,
      uncertain: step.uncertain,
    });
  }
  record.prefix = step.prefix;
  // Anyone's call records these edits, so the present says nothing of when this agent was last at work.
  record.lastActivity = Math.max(record.lastActivity, step.startedAt);
}

/** What must still happen, and what must not, for an edit under these steps to become the agent's. */
function claim(step: OpenStep, present: Watcher[]): Pick<Edit, "awaits" | "rivals"> {
  const own = present.filter((each) => each.step.record === step.record);
  const rivals = present.filter(
    ({ step: other }) =>
      !own.some(({ step }) => step === other || encloses(other, step.turns) || encloses(step, other.turns)),
  );
  if (rivals.some(({ standing }) => standing !== "in-doubt")) return {};
  for (const { step: rival } of rivals)
    if (!rival.rivalOf.includes(step.record)) rival.rivalOf.push(step.record);
  const uids = (watchers: Watcher[]): string[] => watchers.map((each) => each.step.uid);
  return { awaits: uids(own), ...(rivals.length > 0 && { rivals: uids(rivals) }) };
}
