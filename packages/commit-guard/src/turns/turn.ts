import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { currentOwner, withLock } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { readAncestry } from "./lineage.js";
import { type Note, postNote, readNote, turnPath } from "./note.js";

/** Names the turns that a process was started in, for a child whose ancestry cannot be read or was cut. */
const VARIABLE = "HANDRAIL_TURNS";

/** The turns that this process holds, and those of them that the running code is inside. */
const heldHere = new Set<string>();
const enclosing = new AsyncLocalStorage<string[]>();

/**
 * Runs `work` as the only one to change the checkout. A caller that is inside a turn waits only for the others
 * inside it. `work` gets the ids of the turns that it is in, ending with its own.
 */
export async function takeTurn<T>(checkout: Checkout, work: (turns: string[]) => Promise<T>): Promise<T> {
  const joined = await findJoinedTurns(checkout);
  const path = turnPath(checkout, joined.at(-1));
  const turn = randomUUID();
  const { signal, timeoutMs } = checkout;
  return withLock(path, () => hold(path, turn, () => work([...joined, turn])), { signal, timeoutMs });
}

/** The ids of the turns that the caller was started inside and that are still held, outermost first. */
export async function findJoinedTurns(checkout: Checkout): Promise<string[]> {
  const joined: string[] = [];
  for (;;) {
    const note = await readNote(turnPath(checkout, joined.at(-1)));
    if (!note || !(await isInside(note))) return joined;
    joined.push(note.turn);
  }
}

/** Whether the last of these nested turns is still held. */
export async function isHeld(checkout: Checkout, turns: string[]): Promise<boolean> {
  const turn = turns.at(-1) ?? "";
  return heldHere.has(turn) || (await readNote(turnPath(checkout, turns.at(-2))))?.turn === turn;
}

async function hold<T>(path: string, turn: string, work: () => Promise<T>): Promise<T> {
  const note = await postNote(path, turn);
  // Node announces each child in its starter's context, just before the child has a pid.
  const onChild = (message: unknown): void => {
    if (enclosing.getStore()?.includes(turn)) return;
    const child = (message as { process: { pid?: number } }).process;
    queueMicrotask(() => child.pid && note.addOutsider(child.pid));
  };
  heldHere.add(turn);
  subscribe("child_process", onChild);
  setInherited([...inherited(), turn]);
  try {
    return await enclosing.run([...(enclosing.getStore() ?? []), turn], work);
  } finally {
    setInherited(inherited().filter((other) => other !== turn));
    unsubscribe("child_process", onChild);
    heldHere.delete(turn);
    await note.remove();
  }
}

async function isInside({ turn, holder, outsiders }: Note): Promise<boolean> {
  if (enclosing.getStore()?.includes(turn)) return true;
  const here = await currentOwner();
  // A pid from another container says nothing about ours.
  if (holder.pidNamespace !== here.pidNamespace) return inherited().includes(turn);
  if (holder.pid === here.pid) return false;
  const ancestry = await readAncestry();
  const holdersChild = ancestry[ancestry.indexOf(holder.pid) - 1];
  return holdersChild === undefined ? inherited().includes(turn) : !outsiders.includes(holdersChild);
}

function inherited(): string[] {
  return process.env[VARIABLE]?.split(" ") ?? [];
}

function setInherited(turns: string[]): void {
  if (turns.length > 0) process.env[VARIABLE] = turns.join(" ");
  else delete process.env[VARIABLE];
}
