import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf, stateFolder, unlessMissing } from "@handrail/basics";
import { withLock } from "@handrail/durable-file";
import type { BackgroundRunsOptions } from "../api/host-options.js";
import type { RunResult } from "../api/results.js";
import { describeRun } from "../journal/describe.js";
import { Journal } from "../journal/journal.js";
import type { Run } from "../journal/run.js";
import { Leases } from "./lease.js";
import { LiveRuns } from "./live-runs.js";
import { Pool } from "./pool.js";
import { shareStateDir } from "./shared-dirs.js";

const DEFAULT_CONCURRENCY = 4;
const LOCK_TIMEOUT_MS = 10 * 60_000;

/** What the stages of a run share: one workspace's view of one state directory. */
export class Host {
  readonly cwd: string;
  readonly stateDir: string;
  /** The places for worktrees, best first. */
  readonly worktreeDirs: string[];
  readonly journal: Journal;
  readonly leases: Leases;
  readonly pool: Pool;
  readonly live: LiveRuns;
  /** Aborts on `close`. */
  readonly closing = new AbortController();
  readonly #said = new Set<string>();
  readonly #calls = new Set<Promise<unknown>>();
  readonly #neighbours = new Map<string, Host>();
  #sharing: Promise<void> | undefined;

  constructor(readonly options: BackgroundRunsOptions) {
    this.cwd = resolve(options.cwd);
    this.stateDir = resolve(options.stateDir ?? stateFolder());
    this.worktreeDirs = options.worktreeDir
      ? [resolve(options.worktreeDir)]
      : [this.stateDir, stateFolder()].map((dir) => join(dir, "worktrees"));
    this.journal = new Journal(join(this.stateDir, "background"), (message) => this.noticeOnce(message));
    this.leases = new Leases(join(this.journal.dir, "hosts"));
    this.pool = new Pool(options.concurrency ?? DEFAULT_CONCURRENCY);
    this.live = new LiveRuns(this.journal);
  }

  /** The name of this workspace in the journal, the same by whichever link it was reached. */
  async workspace(): Promise<string> {
    return (await unlessMissing(realpath(this.cwd))) ?? this.cwd;
  }

  /** This workspace's view of another state directory, which carries out no runs. */
  neighbour(stateDir: string): Host {
    if (stateDir === this.stateDir) return this;
    const { cwd, onNotice } = this.options;
    const host = this.#neighbours.get(stateDir) ?? new Host({ cwd, stateDir, onNotice });
    this.#neighbours.set(stateDir, host);
    return host;
  }

  /** Lets the user's other shared hosts find this journal, if this is one. */
  async share(): Promise<void> {
    if (!this.options.shared) return;
    this.#sharing ??= shareStateDir(this.stateDir).catch((error: unknown) =>
      this.noticeOnce(`Other programs will not list the runs in ${this.stateDir}: ${messageOf(error)}`),
    );
    await this.#sharing;
  }

  /** Runs `action` while no other process applies, resumes or discards this run. */
  withRunLock<T>(runId: string, action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withLock(join(this.leases.dir, runId), action, { timeoutMs: LOCK_TIMEOUT_MS, signal });
  }

  /** Makes `close` wait for this call. */
  track<T>(call: Promise<T>): Promise<T> {
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** Interrupts the runs, and resolves once they and the tracked calls are over. */
  async close(): Promise<void> {
    this.closing.abort();
    const neighbours = [...this.#neighbours.values()].map((host) => host.close());
    await Promise.allSettled([this.live.interruptAll(), ...this.#calls, ...neighbours]);
    // A start that was under way has added its run by now.
    await this.live.interruptAll();
  }

  /** Tells the person something, unless this host has said it before. */
  noticeOnce(message: string): void {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    // There is nobody left to tell that the listener failed, and it must not fail a run.
    void (async () => this.options.onNotice?.(message))().catch(() => {});
  }

  /** Calls `onRunEnd` without waiting for it, since it may itself wait for the run. */
  announceEnd(run: Run): void {
    void (async () => this.options.onRunEnd?.(describeRun(run) as RunResult))().catch((error: unknown) =>
      this.noticeOnce(`onRunEnd failed for run ${run.runId}: ${messageOf(error)}`),
    );
  }
}
