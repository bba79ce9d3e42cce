import { resolve } from "node:path";
import { checkPath, demand, demandRange, MAX_TIMER_MS, whenFree } from "@handrail/basics";
import { currentOwner, type Owner } from "../owner/owner.js";
import { tryClaim } from "./claim.js";
import { type Holder, inspect } from "./inspect.js";
import { joinQueue, type Place } from "./queue.js";

/** Bounds on the wait for a lock. Neither affects a lock that is already held. */
export interface LockOptions {
  /** How long to wait. `0` tries once, `Infinity` never gives up. Default: 60 s. */
  timeoutMs?: number;
  /** Ends the wait, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** A lock that is held until it is released or this process ends. It does not keep the process running. */
export interface Lock {
  /** Gives the lock up. A second call does nothing more. */
  release(): Promise<void>;
}

/** The lock was still held when the wait ran out. */
export class LockHeldError extends Error {
  override readonly name = "LockHeldError";
  readonly code = "LOCK_HELD";

  constructor(
    readonly lockPath: string,
    /** The holder, if the lock names one. */
    readonly owner: Owner | undefined,
  ) {
    const holder = owner ? `process ${owner.pid} on ${owner.host}` : "an unknown process";
    super(`${lockPath} is held by ${holder}. Try again when it has finished.`);
  }
}

// Longer than a lock with no known owner takes to go stale.
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_POLL_MS = 250;

/** Runs `action` as the only holder of `<path>.lock`. Not re-entrant. */
export async function withLock<T>(
  path: string,
  action: () => T | Promise<T>,
  options?: LockOptions,
): Promise<T> {
  demand(typeof action === "function", "action", "a function", action);
  const lock = await acquireLock(path, options);
  try {
    return await action();
  } finally {
    await lock.release();
  }
}

/** Takes `<path>.lock`, making its parent folders if need be, and holds it until it is released. */
export async function acquireLock(path: string, options: LockOptions = {}): Promise<Lock> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  const lockPath = lockPathOf(path);
  demandRange(
    typeof timeoutMs === "number" && timeoutMs >= 0,
    "timeoutMs",
    "a number of at least 0",
    timeoutMs,
  );
  const place = joinQueue(lockPath);
  try {
    const release = await waitForClaim(lockPath, place, nowMs() + timeoutMs, signal);
    let released: Promise<void> | undefined;
    return { release: () => (released ??= release().finally(place.leave)) };
  } catch (error) {
    place.leave();
    throw error;
  }
}

/** Who holds `<path>.lock` now, or `null` if it could be taken. Changes nothing. */
export async function lockHolder(path: string): Promise<Holder | null> {
  const state = await inspect(lockPathOf(path));
  return state.status === "held" ? state.holder : null;
}

function lockPathOf(path: string): string {
  checkPath("path", path);
  return `${resolve(path)}.lock`;
}

async function waitForClaim(
  lockPath: string,
  place: Place,
  deadline: number,
  signal: AbortSignal | undefined,
): Promise<() => Promise<void>> {
  for (let pollMs = 2; ; pollMs = Math.min(pollMs * 1.5, MAX_POLL_MS)) {
    signal?.throwIfAborted();
    const leftMs = deadline - nowMs();
    if (!place.isFirst()) {
      if (leftMs <= 0) throw new LockHeldError(lockPath, await likelyOwner(lockPath));
      await place.pause(Math.min(leftMs, MAX_TIMER_MS), signal);
      continue;
    }
    const attempt = await whenFree(() => tryClaim(lockPath));
    if (attempt.status === "acquired") return attempt.release;
    // A race is tried again even past the deadline, or two callers with one try each could both lose.
    if (attempt.status === "held" && leftMs <= 0) throw new LockHeldError(lockPath, attempt.holder.owner);
    const pauseMs = pollMs * (0.5 + Math.random());
    await place.pause(attempt.status === "held" ? Math.min(pauseMs, leftMs) : pauseMs, signal);
  }
}

/** The holder on disk or, if there is none yet, this process, which has an earlier caller about to take it. */
async function likelyOwner(lockPath: string): Promise<Owner | undefined> {
  const state = await inspect(lockPath);
  return state.status === "held" ? state.holder.owner : currentOwner();
}

/** A monotonic clock. `performance` would load a dozen of Node's modules, which a short-lived process notices. */
function nowMs(): number {
  return process.uptime() * 1000;
}
