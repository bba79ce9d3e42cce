import { rm } from "node:fs/promises";
import { join } from "node:path";
import { withLock } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { inspect } from "../checkout/files.js";
import type { Entry, Fact } from "./entry.js";
import { type Folded, logIn, readEntries, readFold, storeFold } from "./file.js";
import { emptyFold, type Fold } from "./fold.js";
import { createLog } from "./import/create.js";
import { isPruningDue, prune } from "./prune.js";
import { Store } from "./store.js";

/** A checkout's log while its lock is held. */
export interface Log {
  checkout: Checkout;
  store: Store;
  /** Follows each `append`. */
  readonly fold: Fold;
  entries(): Promise<Entry[]>;
  /** Gives facts the places that `append` would. */
  number(facts: Fact[]): Entry[];
  append(facts: Fact[]): Promise<void>;
}

/** Whether an agent has been recorded in this checkout, by this version or the first. */
export async function isRecorded({ state }: Checkout): Promise<boolean> {
  const [log, records] = await Promise.all([inspect(logIn(state).path), inspect(join(state, "records"))]);
  return log !== undefined || records !== undefined;
}

/**
 * Runs `work` on the log, alone. The log is made with its first entry, so that a question leaves a checkout
 * unrecorded.
 */
export function withLog<T>(checkout: Checkout, work: (log: Log) => Promise<T>): Promise<T> {
  const { state, signal, timeoutMs } = checkout;
  return withLock(join(state, "state"), () => open(checkout, work), { signal, timeoutMs });
}

async function open<T>(checkout: Checkout, work: (log: Log) => Promise<T>): Promise<T> {
  const { state } = checkout;
  let folded: Folded | undefined = await readFold(state);
  if (!folded && (await createLog(checkout, "if-released"))) folded = await readFold(state);
  const blank = emptyFold();
  let hasGrown = false;
  const log: Log = {
    checkout,
    store: new Store(checkout),
    get fold() {
      return folded?.fold ?? blank;
    },
    entries: () => readEntries(state),
    number: (facts) =>
      facts.map((fact, index) => ({ seq: log.fold.seq + 1 + index, at: Date.now(), ...fact })),
    async append(facts) {
      if (facts.length === 0) return;
      if (!folded) await createLog(checkout, "always");
      await logIn(state).append(log.number(facts));
      folded = await readFold(state, folded);
      hasGrown = true;
    },
  };
  const result = await work(log).finally(async () => {
    // Nothing would ever prune what a question has read in a checkout that is not recorded.
    if (!folded) await rm(join(state, "contents"), { recursive: true, force: true });
  });
  if (folded && hasGrown && isPruningDue(folded)) await log.append([await prune(checkout, folded.fold)]);
  if (folded && hasGrown) await storeFold(state, folded);
  return result;
}
