import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { acquireLock, type Lock, LockHeldError, lockHolder, withLock } from "@handrail/durable-file";

/** One run's share of its host's lease. */
export interface Lease {
  id: string;
  release(): Promise<void>;
}

/** Shows other processes that a host lives: it holds one lock for as long as it has a run. */
export class Leases {
  #current: { id: string; lock: Promise<Lock>; shares: number } | undefined;

  constructor(readonly dir: string) {}

  /** Takes a share of this host's lease. */
  async take(): Promise<Lease> {
    const id = this.#current?.id ?? randomUUID();
    this.#current ??= { id, lock: acquireLock(join(this.dir, id)), shares: 0 };
    const lease = this.#current;
    lease.shares++;
    const lock = await lease.lock.catch((error: unknown) => {
      this.#current = undefined;
      throw error;
    });
    return {
      id,
      release: async () => {
        if (--lease.shares > 0) return;
        this.#current = undefined;
        await lock.release();
      },
    };
  }

  /** Whether the host that took this lease still holds it. */
  async isHeld(id: string): Promise<boolean> {
    return id === this.#current?.id || (await lockHolder(join(this.dir, id))) !== null;
  }

  /** Removes what dead hosts left. */
  async sweep(): Promise<void> {
    for (const name of (await unlessMissing(readdir(this.dir))) ?? []) {
      await clearStaleLock(join(this.dir, basename(name, ".lock")));
    }
  }
}

/** Removes a lock whose holder is dead, by taking it. */
export async function clearStaleLock(path: string): Promise<void> {
  await withLock(path, () => {}, { timeoutMs: 0 }).catch((error: unknown) => {
    if (!(error instanceof LockHeldError)) throw error;
  });
}
