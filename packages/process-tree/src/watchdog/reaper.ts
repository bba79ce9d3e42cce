// The program that the watchdog becomes when its owner dies with runs unfinished. Their orders are on stdin.
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { probeProcess } from "@handrail/basics";
import { platform } from "../platform/index.js";
import { type Tree, WATCHDOG_NAME } from "../platform/types.js";
import { endTree } from "../terminate/end-tree.js";
import { Members } from "../terminate/members.js";
import { type Order, parseOrder } from "./orders.js";

const POLL_MS = 50;

function isReaped({ pid }: Tree): boolean {
  return pid !== undefined && probeProcess(pid) === "gone";
}

/**
 * Whether the child ends by `deadline`. It takes a look to tell, since a container's first process may never reap
 * it, and since its owner may have died before it learnt the id. Any of the tree could be the child then.
 */
async function finishesBy(tree: Tree, deadline: number): Promise<boolean> {
  const [look, members] = [platform.observe(tree, false), new Members(tree)];
  do {
    if (isReaped(tree)) return true;
    const sighting = await look((pid) => members.has(pid)).catch(() => undefined);
    const found = sighting && members.pick(sighting.processes, false);
    if (found && !found.some(({ pid, alive }) => alive && pid === (tree.pid ?? pid))) return true;
    await delay(POLL_MS);
  } while (Date.now() < deadline);
  return false;
}

async function carryOut({ tree, finishBy, keep }: Order): Promise<void> {
  if (finishBy !== undefined && (await finishesBy(tree, finishBy)) && keep) return;
  if (isReaped(tree)) tree.exitedAt = Date.now();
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
