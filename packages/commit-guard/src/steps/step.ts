import { type Owner, ownerStatus } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import type { Scope, Snapshot } from "../snapshot/snapshot.js";
import { isHeld } from "../turns/turn.js";

/** A step that has begun and not ended. */
export interface OpenStep {
  /** Unique, unlike `key`. */
  uid: string;
  /** What `end` finds it by. A step of `track` has none, and holds the last of `turns` instead. */
  key?: string;
  /** The id of its record, and that guard's workspace. */
  record: string;
  prefix: string;
  /** The turns that it is in, outermost first. */
  turns: string[];
  opener: Owner;
  startedAt: number;
  scope: Scope;
  /** The scope as it was when last looked at. */
  baseline: Snapshot;
  /** The paths that it has changed so far. */
  changed: string[];
  /** The stashes and staged blobs that have appeared so far. */
  parked: string[];
  /** The records whose edits name this step as a rival. */
  rivalOf: string[];
  uncertain?: true;
  /** Its undo unit, if a checkpoint has started another since. */
  unit?: number;
}

/** "in-doubt": the process that began it has gone, as a hook does, so its tool may be running or may never end. */
export type Standing = "running" | "in-doubt" | "abandoned";

/** No host lets a tool run for longer. */
const MAX_OPEN_MS = 60 * 60 * 1000;

/** Whether an open step can still be expected to end. */
export async function standingOf(checkout: Checkout, step: OpenStep): Promise<Standing> {
  if (step.key === undefined) return (await isHeld(checkout, step.turns)) ? "running" : "abandoned";
  // A checkpoint is the agent's next turn, so the last turn's tools are over.
  if (step.unit !== undefined || Date.now() - step.startedAt > MAX_OPEN_MS) return "abandoned";
  return (await ownerStatus(step.opener)) === "alive" ? "running" : "in-doubt";
}

/** Whether whoever is in `turns` was started inside this step. */
export function encloses(step: OpenStep, turns: string[]): boolean {
  return step.key === undefined && turns.includes(step.turns.at(-1) ?? "");
}
