import { setTimeout as delay } from "node:timers/promises";
import { probeProcess } from "@handrail/basics";
import { platform } from "../platform/index.js";
import type { Tree } from "../platform/types.js";

/** The time between asking a process to end and forcing it. */
export const GRACE_MS = 500;
const POLL_MS = 10;

/** The child's group or the child itself, which can be signalled without any look. */
export function rootTargets({ pid, ownsSession, exitedAt }: Tree): number[] {
  if (pid === undefined) return [];
  if (ownsSession) return [-pid];
  return exitedAt === undefined ? [pid] : [];
}

/** Ends as much of a tree as can be reached where processes cannot be listed. It takes no time if that is gone. */
export async function endBlindly(tree: Tree): Promise<void> {
  const left = (): number[] => rootTargets(tree).filter((target) => probeProcess(target) === "reached");
  const graceEnds = performance.now() + GRACE_MS;
  for (const target of left()) await platform.end(target, false);
  while (left().length > 0 && performance.now() < graceEnds) await delay(POLL_MS);
  for (const target of left()) await platform.end(target, true);
}
