// The program that the watchdog becomes when its owner dies with runs unfinished. Their orders are on stdin.
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { platform } from "../platform/index.js";
import { WATCHDOG_NAME } from "../platform/types.js";
import { endTree } from "../terminate/end-tree.js";
import { type Order, parseOrder } from "./orders.js";

const POLL_MS = 50;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

async function carryOut({ tree, finishBy, keep }: Order): Promise<void> {
  const hasExited = (): boolean => tree.pid !== undefined && !isRunning(tree.pid);
  while (Date.now() < (finishBy ?? 0) && !hasExited()) await delay(POLL_MS);
  if (hasExited()) {
    if (keep && finishBy !== undefined) return;
    tree.exitedAt = Date.now();
  }
  // Nobody is left to hear of a failure, so a slow machine gets further tries.
  for (let tries = 0; tries < 3; tries++)
    if ((await endTree(tree, platform.observe(tree, false))).verified) return;
}

async function reap(): Promise<void> {
  const words = (await text(process.stdin)).split(/\s+/).filter(Boolean);
  await Promise.allSettled(words.map(parseOrder).map(carryOut));
}

process.title = WATCHDOG_NAME;
void reap();
