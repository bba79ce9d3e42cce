import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withLock } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { inspect } from "../checkout/files.js";
import type { OpenStep } from "../steps/step.js";
import { readJson, writeJson } from "./json.js";
import { prune } from "./prune.js";
import { type AgentRecord, readRecord, writeRecord } from "./record.js";
import { Store } from "./store.js";

interface StepsFile {
  steps: OpenStep[];
  prunedAt: number;
  bytesSincePrune: number;
}

const PRUNE_AFTER_BYTES = 1024 * 1024;
const PRUNE_AFTER_MS = 24 * 60 * 60 * 1000;

/** A checkout's state while its lock is held. */
export interface Ledger {
  checkout: Checkout;
  store: Store;
  /** The open steps of all agents. */
  steps: OpenStep[];
  /** A record to read. Default: the guard's own. */
  read(id?: string): Promise<AgentRecord>;
  /** A record to change, which is saved with the ledger. */
  change(id?: string): Promise<AgentRecord>;
  /** Asks for unused snapshots to be removed now rather than when enough have gathered. */
  wantsPruning: boolean;
}

/** Runs `work` on the state, alone, and saves what it changed unless it throws. */
export async function withLedger<T>(checkout: Checkout, work: (ledger: Ledger) => Promise<T>): Promise<T> {
  await makeStateFolder(checkout.state);
  const { signal, timeoutMs } = checkout;
  return withLock(join(checkout.state, "state"), () => readWorkSave(checkout, work), { signal, timeoutMs });
}

async function readWorkSave<T>(checkout: Checkout, work: (ledger: Ledger) => Promise<T>): Promise<T> {
  const file = join(checkout.state, "steps.json");
  const stored = (await readJson<StepsFile>(file, "steps")) ?? {
    steps: [],
    prunedAt: Date.now(),
    bytesSincePrune: 0,
  };
  const hadSteps = stored.steps.length > 0;
  const records = new Map<string, Promise<AgentRecord>>();
  const changed = new Set<AgentRecord>();
  const ledger: Ledger = {
    checkout,
    store: new Store(checkout),
    steps: stored.steps,
    wantsPruning: false,
    read(id = checkout.id) {
      const record = records.get(id) ?? readRecord(checkout, id);
      records.set(id, record);
      return record;
    },
    async change(id) {
      const record = await ledger.read(id);
      changed.add(record);
      return record;
    },
  };
  const result = await work(ledger);

  // Records go first: a crash in between then leaves a step open, where the other order would lose its edits.
  for (const record of changed) await writeRecord(checkout, record);
  const { steps, store } = ledger;
  const bytesSincePrune = stored.bytesSincePrune + store.addedBytes;
  const isDue =
    ledger.wantsPruning ||
    bytesSincePrune > PRUNE_AFTER_BYTES ||
    Date.now() - stored.prunedAt > PRUNE_AFTER_MS;
  if (isDue || hadSteps || steps.length > 0 || store.addedBytes > 0) {
    const pruning = isDue ? { prunedAt: Date.now(), bytesSincePrune: 0 } : { bytesSincePrune };
    await writeJson(file, "steps", { ...stored, steps, ...pruning });
  }
  if (isDue) await prune(checkout, steps);
  return result;
}

async function makeStateFolder(state: string): Promise<void> {
  const ignoreFile = join(state, ".gitignore");
  if ((await inspect(ignoreFile))?.size) return;
  for (const folder of ["contents", "records", "scratch"])
    await mkdir(join(state, folder), { recursive: true, mode: 0o700 });
  await writeFile(ignoreFile, "*\n", { mode: 0o600 });
}

/** The open steps, read without the lock. */
export async function readOpenSteps({ state }: Checkout): Promise<OpenStep[]> {
  return (await readJson<StepsFile>(join(state, "steps.json"), "steps"))?.steps ?? [];
}
