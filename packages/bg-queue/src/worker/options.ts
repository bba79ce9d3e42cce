import { resolve } from "node:path";
import { checkCallback, checkPath, demand, demandRange, stateFolder, toDuration } from "@handrail/basics";
import type { RunContext } from "@handrail/bg-isolation";
import { absolute, checkRemote } from "../git/remote.js";
import { type Address, type QueueOptions, toAddress } from "../redis/address.js";
import { childEnv } from "../secrets.js";

/** What a worker's `execute` is told. `runId`, `task` and `meta` are those of the run that was sent. */
export interface JobContext<Meta = unknown> extends RunContext<Meta> {
  /** The environment for the run's commands: the worker's, less the queue's password, and the variables that were sent. */
  env: NodeJS.ProcessEnv;
}

/** What `startWorker` takes. */
export interface WorkerOptions<Meta = unknown> extends QueueOptions {
  /** Does a run's work. A string that it returns is the summary, and a throw fails the run. */
  execute: (context: JobContext<Meta>) => unknown;
  /** How many runs work at once. Default: 1. */
  concurrency?: number;
  /** The URLs of the only remotes to serve. A run from another fails. Default: any. */
  remotes?: readonly string[];
  /** Holds the clones and worktrees. Default: `handrail/worker` in the user's state directory. */
  stateDir?: string;
  /** How long this worker may be silent before its runs count as lost. Default: 30 seconds. */
  lockMs?: number;
  /** Gets a line for whoever runs the worker: each run's start and end, and each fault. */
  onNotice?: (message: string) => void;
}

/** Checked options. */
export interface Settings
  extends Required<Pick<WorkerOptions, "execute" | "concurrency" | "stateDir" | "lockMs">> {
  address: Address;
  remotes: string[] | undefined;
  env: NodeJS.ProcessEnv;
  notice(message: string): void;
}

/** Checks the options and fills them in. */
export function toSettings(options: WorkerOptions): Settings {
  const {
    execute,
    concurrency = 1,
    remotes,
    stateDir = stateFolder("worker"),
    lockMs = 30_000,
    onNotice,
  } = options ?? {};
  demand(typeof execute === "function", "execute", "a function", execute);
  demandRange(
    Number.isInteger(concurrency) && concurrency > 0,
    "concurrency",
    "a whole number above 0",
    concurrency,
  );
  demand(remotes === undefined || Array.isArray(remotes), "remotes", "an array of URLs", typeof remotes);
  for (const remote of remotes ?? []) checkRemote("Each of remotes", remote);
  checkPath("stateDir", stateDir);
  checkCallback("onNotice", onNotice);
  const address = toAddress(options);
  return {
    address,
    execute,
    concurrency,
    remotes: remotes?.map((remote) => absolute(remote, process.cwd())),
    stateDir: resolve(stateDir),
    lockMs: toDuration("lockMs", lockMs),
    env: childEnv(address.redis.password),
    // A listener that fails must not fail a run.
    notice: (message) => void (async () => onNotice?.(message))().catch(() => {}),
  };
}
