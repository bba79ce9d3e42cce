import { resolve } from "node:path";
import { checkLoopOptions } from "../arguments/check.js";
import { startDeadline, stopOf } from "../deadline.js";
import { Protection } from "../protect/protection.js";
import { lineOf } from "../protect/scripts.js";
import { keepDiff, receiptRoot } from "../receipt/write.js";
import type {
  AgentRunResult,
  Attempt,
  GateResult,
  LaunchOptions,
  RepairLoopOptions,
  RepairLoopResult,
  Suppression,
} from "../types.js";
import { attemptRepair } from "./attempt.js";
import { runGate } from "./gate.js";
import { buildPrompt, type EarlierAttempt } from "./prompt.js";
import { type Ending, report } from "./report.js";
import { findStall } from "./stall.js";
import { Suppressions } from "./suppressions.js";

const DEFAULT_MAX_ATTEMPTS = 3;
const LAST_CHECK_MS = 2000;

/** Runs the gate, and while it fails, a repair and the gate again. Only the gate decides success. */
export async function runRepairLoop(options: RepairLoopOptions): Promise<RepairLoopResult> {
  checkLoopOptions(options);
  const cwd = resolve(options.cwd ?? ".");
  const protection = new Protection(cwd, options.protect ?? [], receiptRoot(cwd, options.receiptDir));
  const { signal, clear } = startDeadline(options.timeoutMs, options.signal);
  const { maxAttempts = DEFAULT_MAX_ATTEMPTS } = options;
  const loop = new Loop({ ...options, cwd, signal, maxAttempts }, protection);
  const ending = await loop
    .run()
    .finally(clear)
    .catch((error: unknown): Ending => {
      if (signal.aborted && error === signal.reason) return { status: stopOf(signal) };
      throw error;
    });
  return report(ending, loop);
}

type Settings = RepairLoopOptions & { cwd: string; signal: AbortSignal; maxAttempts: number };

/** One run of the loop. When its signal aborts, the step under way throws the signal's reason. */
class Loop {
  readonly attempts: Attempt[] = [];
  lastGate?: GateResult;
  suppressions: Suppression[] = [];
  readonly #earlier: EarlierAttempt[] = [];
  readonly #settings: Settings;
  readonly #protection: Protection;
  readonly #suppressions: Suppressions;

  constructor(settings: Settings, protection: Protection) {
    this.#settings = settings;
    this.#protection = protection;
    this.#suppressions = new Suppressions(settings.cwd, (path) => protection.isFrozen(path));
  }

  async run(): Promise<Ending> {
    await this.#protection.begin(lineOf(this.#settings.gate), this.#settings.signal);
    for (;;) {
      const gate = await this.#runGate();
      const ending = (await this.#judgeGate(gate)) ?? (await this.#judgeRepair(await this.#repair(gate)));
      if (ending) return ending;
    }
  }

  async #runGate(): Promise<GateResult> {
    const { gate, cwd, env, signal, gateTimeoutMs, onProgress } = this.#settings;
    const attempt = this.attempts.length;
    signal.throwIfAborted();
    onProgress?.({ type: "gate-started", attempt });
    this.lastGate = await runGate(gate, {
      cwd,
      env,
      signal,
      timeoutMs: gateTimeoutMs,
      onOutput: (text, stream) => onProgress?.({ type: "output", attempt, source: "gate", stream, text }),
    });
    onProgress?.({ type: "gate-finished", attempt, result: this.lastGate });
    return this.lastGate;
  }

  async #judgeGate(gate: GateResult): Promise<Ending | undefined> {
    const { cwd, env, signal, maxAttempts } = this.#settings;
    const isFirst = this.attempts.length === 0;
    if (gate.status === "cleanup-unverified") return { status: gate.status };
    signal.throwIfAborted();
    if (isFirst && gate.status === "passed") return { status: "passed" };
    if (isFirst && gate.status === "not-started") return { status: "gate-not-started" };

    const paths = await this.#protection.afterGate({ isFirst, passed: gate.status === "passed" }, signal);
    if (paths.length > 0) return { status: "tampered", paths };
    if (gate.status === "passed") return { status: "repaired" };
    const stall = findStall(
      [...this.attempts.map(({ failure }) => failure), gate],
      cwd,
      env?.TMPDIR || undefined,
    );
    // Alternation takes three repairs to show. Asked after the limit, which is three by default, it would never be told.
    if (stall === "alternating") return { status: "stalled" };
    if (this.attempts.length >= maxAttempts) return { status: "exhausted" };
    return stall && { status: "stalled" };
  }

  async #repair(failure: GateResult): Promise<AgentRunResult> {
    const { signal, maxAttempts, onProgress, aroundRepair, diffOfRepair } = this.#settings;
    const attempt = this.attempts.length + 1;
    await this.#suppressions.beforeRepair(signal);
    onProgress?.({ type: "repair-started", attempt, maxAttempts });
    const { result, said } = await attemptRepair(this.#launchOptions(attempt, failure), aroundRepair);
    this.attempts.push({ ...result, failure, ...(await keepDiff(result.receiptPath, diffOfRepair)) });
    this.#earlier.push({ failure, said });
    onProgress?.({ type: "repair-finished", attempt, result });
    return result;
  }

  #launchOptions(attempt: number, failure: GateResult): LaunchOptions & { signal: AbortSignal } {
    const { gate, repair, cwd, signal, maxAttempts, onProgress, ...settings } = this.#settings;
    const forbids = this.#protection.forbids.bind(this.#protection);
    const givenPrompt = attempt === 1 ? settings.prompt : undefined;
    return {
      command: typeof repair === "function" ? (request) => repair({ ...request, forbids }) : repair,
      prompt:
        givenPrompt ??
        buildPrompt({ gate, failure, earlier: this.#earlier, maxAttempts, protect: this.#protection.list }),
      cwd,
      env: settings.repairEnv ?? settings.env,
      receiptDir: settings.receiptDir,
      timeoutMs: settings.repairTimeoutMs,
      signal,
      onOutput: (text, stream) => onProgress?.({ type: "output", attempt, source: "repair", stream, text }),
    };
  }

  async #judgeRepair({ status }: AgentRunResult): Promise<Ending | undefined> {
    if (status === "cleanup-unverified") return { status };
    const { signal } = this.#settings;
    // A cancelled repair gets a brief check too, since the next loop would take its changes for the person's.
    const limit = signal.aborted ? AbortSignal.timeout(LAST_CHECK_MS) : signal;
    const paths = await this.#protection.afterRepair(limit).catch((error: unknown) => {
      throw limit.aborted ? signal.reason : error;
    });
    if (paths.length > 0) return { status: "tampered", paths };
    if (status !== "launched") return { status: status === "failed" ? "repair-failed" : status };
    this.suppressions = await this.#suppressions.afterRepair(signal);
    return undefined;
  }
}
