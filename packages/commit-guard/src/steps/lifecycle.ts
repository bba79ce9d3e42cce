import { randomUUID } from "node:crypto";
import { currentOwner } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { together } from "../checkout/files.js";
import { onlyStaged } from "../snapshot/parked.js";
import type { Scope } from "../snapshot/snapshot.js";
import { type Ledger, readOpenSteps, withLedger } from "../state/ledger.js";
import { type AgentRecord, readRecord } from "../state/record.js";
import { atBoundary } from "./boundary.js";
import { encloses, type OpenStep } from "./step.js";

/** What a caller says of a new step. */
interface Opening {
  scope: Scope;
  turns: string[];
  uncertain: boolean | undefined;
  key?: string;
  uid?: string;
}

/** Opens a step and returns its uid. An open step with the same key is given up: its end never came. */
export function openStep(
  checkout: Checkout,
  { scope, turns, uncertain, key, uid = randomUUID() }: Opening,
): Promise<string> {
  return atBoundary(checkout, async (ledger, look) => {
    // A record that cannot be continued must be refused before the step acts.
    const [baseline] = await together(look(scope, false), ledger.read());
    await ledger.store.keepBlobs(onlyStaged(baseline));
    ledger.steps = ledger.steps.filter(
      (step) => key === undefined || step.key !== key || step.record !== checkout.id,
    );
    ledger.steps.push({
      uid,
      key,
      record: checkout.id,
      prefix: checkout.prefix,
      turns,
      opener: await currentOwner(),
      startedAt: Date.now(),
      scope,
      baseline,
      changed: [],
      parked: [],
      rivalOf: [],
      uncertain: uncertain || undefined,
    });
    return uid;
  });
}

/** Ends the step with this key or uid and returns the paths that it changed, or `undefined` if it is not open. */
export function closeStep(checkout: Checkout, name: string): Promise<string[] | undefined> {
  return atBoundary(checkout, async (ledger) => {
    const step = ledger.steps.find(
      ({ uid, key, record }) => uid === name || (key === name && record === checkout.id),
    );
    if (!step) return undefined;
    await confirm(ledger, step);
    ledger.steps = ledger.steps.filter((other) => other !== step);
    return step.changed;
  });
}

/** A call from inside one of the agent's own steps proves that step alive, so its edits so far are the agent's. */
export async function confirmEnclosing(ledger: Ledger, turns: string[]): Promise<void> {
  for (const step of ledger.steps) {
    if (step.record === ledger.checkout.id && encloses(step, turns)) await confirm(ledger, step);
  }
}

async function confirm(ledger: Ledger, step: OpenStep): Promise<void> {
  for (const id of step.rivalOf) {
    for (const edit of (await ledger.change(id)).edits.filter(({ rivals }) => rivals?.includes(step.uid))) {
      Object.assign(edit, { owner: "unknown", awaits: undefined, rivals: undefined });
    }
  }
  const edits = (await ledger.read(step.record)).edits.filter(({ awaits }) => awaits?.includes(step.uid));
  if (edits.length === 0 && step.parked.length === 0) return;
  const record = await ledger.change(step.record);
  record.ownObjects = record.ownObjects.concat(step.parked.splice(0));
  for (const edit of edits) Object.assign(edit, { owner: "agent", awaits: undefined });
  if (edits.length > 0) record.lastActivity = Date.now();
  if (edits.some(({ ignored, untouched }) => !ignored && !untouched)) record.undone = [];
}

/** Starts a new undo unit, and gives up the agent's steps that still wait for `end`. */
export async function startUnit(checkout: Checkout): Promise<void> {
  // Most turns follow one that changed nothing, and need no lock. A step leaves the list after its edits are stored.
  const hasOpenStep = (await readOpenSteps(checkout)).some(({ record }) => record === checkout.id);
  if (!hasOpenStep && !isUnitUsed(await readRecord(checkout, checkout.id))) return;
  await withLedger(checkout, async (ledger) => {
    const current = await ledger.read();
    const open = ledger.steps.filter(({ record }) => record === checkout.id);
    if (open.length === 0 && !isUnitUsed(current)) return;
    for (const step of open) step.unit ??= current.unit;
    const record = await ledger.change();
    record.unit++;
    record.lastActivity ||= Date.now();
  });
}

function isUnitUsed({ unit, edits }: AgentRecord): boolean {
  return edits.some((edit) => edit.unit === unit);
}
