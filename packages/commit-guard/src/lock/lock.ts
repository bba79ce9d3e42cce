import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import { currentOwner, LockHeldError, withLock } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { CommitGuardError } from "../error.js";
import type { Holder } from "../options.js";
import { readAncestry } from "./lineage.js";
import { type Note, postNote, readNote } from "./note.js";

/** Names the locks that a process was started inside, for a child whose ancestry cannot be read or was cut. */
const VARIABLE = "HANDRAIL_TURNS";

/** Commands wait for commands, and steps that name their files for their like. Everything else waits for both. */
const LANES = ["commands", "files"] as const;

/** Which locks some work needs. */
export type Lane = (typeof LANES)[number] | "both";

/** The locks that this process holds, and those of them that the running code is inside. */
const heldHere = new Set<string>();
const enclosing = new AsyncLocalStorage<string[]>();

/**
 * Runs `work` alone in its lane. A caller that is inside a lock waits only for the others inside it. `work` gets the
 * ids of the locks that it is inside, ending with its own.
 */
export async function withCheckoutLock<T>(
  checkout: Checkout,
  { lane, doing }: { lane: Lane; doing: string },
  work: (locks: string[]) => Promise<T>,
): Promise<T> {
  const { joined, others } = await findNotes(checkout);
  const paths = pathsOf(checkout, joined.at(-1), lane);
  const blocker = others.find(
    (other) => lane === "both" || other.holder.lane === "both" || other.holder.lane === lane,
  );
  if (blocker) checkout.onWait?.(holderOf(blocker));
  const lock = randomUUID();
  const { id, signal, timeoutMs } = checkout;
  const deadline = Date.now() + timeoutMs;
  let isHolding = false;
  const take = (index: number): Promise<T> => {
    const path = paths[index];
    if (path)
      return withLock(path, () => take(index + 1), { signal, timeoutMs: Math.max(0, deadline - Date.now()) });
    isHolding = true;
    const holder = { id, doing, since: Date.now(), lane };
    return hold(paths[0] as string, { lock, holder }, () => work([...joined, lock]));
  };
  try {
    return await take(0);
  } catch (cause) {
    if (isHolding || !(cause instanceof LockHeldError)) throw cause;
    const { holder } = (await findNotes(checkout)).others[0] ?? blocker ?? {};
    const who = holder ? `The agent ${holder.id} is busy with ${holder.doing}, which` : "Another step";
    const message = `${who} did not end within ${timeoutMs} ms in ${checkout.root}. ${cause.message}`;
    throw new CommitGuardError("TIMEOUT", message, { cause });
  }
}

/** The ids of the locks that the caller was started inside and that are still held, outermost first. */
export async function findJoinedLocks(checkout: Checkout): Promise<string[]> {
  return (await findNotes(checkout)).joined;
}

/** Whether the last of these nested locks is still held. */
export async function isHeld(checkout: Checkout, locks: string[]): Promise<boolean> {
  const lock = locks.at(-1) ?? "";
  return heldHere.has(lock) || (await notesInside(checkout, locks.at(-2))).some((note) => note.lock === lock);
}

/** The held locks that the caller is inside, outermost first, and the others that are held within the last of those. */
async function findNotes(checkout: Checkout): Promise<{ joined: string[]; others: Note[] }> {
  const joined: string[] = [];
  for (;;) {
    const notes = await notesInside(checkout, joined.at(-1));
    const around = notes[(await Promise.all(notes.map(isInside))).indexOf(true)];
    if (!around) return { joined, others: notes };
    joined.push(around.lock);
  }
}

async function notesInside(checkout: Checkout, parent: string | undefined): Promise<Note[]> {
  return (await Promise.all(pathsOf(checkout, parent, "both").map(readNote))).filter(
    (note) => note !== undefined,
  );
}

function pathsOf({ gitDir }: Checkout, parent: string | undefined, lane: Lane): string[] {
  const lanes = lane === "both" ? LANES : [lane];
  return lanes.map((each) => join(gitDir, `handrail-${each}${parent ? `-${parent}` : ""}`));
}

function holderOf({ holder: { id, doing, since } }: Note): Holder {
  return { id, doing, since };
}

/** Runs `work` as the holder, and lets what it starts, here or in a child process, know that it is inside the lock. */
async function hold<T>(
  path: string,
  posted: Pick<Note, "lock" | "holder">,
  work: () => Promise<T>,
): Promise<T> {
  const { lock } = posted;
  const note = await postNote(path, posted);
  // Node announces each child in its starter's context, just before the child has a pid.
  const onChild = (message: unknown): void => {
    if (enclosing.getStore()?.includes(lock)) return;
    const child = (message as { process: { pid?: number } }).process;
    queueMicrotask(() => child.pid && note.addOutsider(child.pid));
  };
  heldHere.add(lock);
  subscribe("child_process", onChild);
  setInherited([...inherited(), lock]);
  try {
    return await enclosing.run([...(enclosing.getStore() ?? []), lock], work);
  } finally {
    setInherited(inherited().filter((other) => other !== lock));
    unsubscribe("child_process", onChild);
    heldHere.delete(lock);
    await note.remove();
  }
}

/** Whether the running code was started inside this lock, and so must not wait for it. */
async function isInside({ lock, process: holder, outsiders }: Note): Promise<boolean> {
  if (enclosing.getStore()?.includes(lock)) return true;
  const here = await currentOwner();
  // A pid from another container says nothing about ours.
  if (holder.pidNamespace !== here.pidNamespace) return inherited().includes(lock);
  if (holder.pid === here.pid) return false;
  const ancestry = await readAncestry();
  const holdersChild = ancestry[ancestry.indexOf(holder.pid) - 1];
  return holdersChild === undefined ? inherited().includes(lock) : !outsiders.includes(holdersChild);
}

function inherited(): string[] {
  return process.env[VARIABLE]?.split(" ") ?? [];
}

function setInherited(locks: string[]): void {
  if (locks.length > 0) process.env[VARIABLE] = locks.join(" ");
  else delete process.env[VARIABLE];
}
