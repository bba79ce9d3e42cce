import { checkCallback, demand, findCheckout } from "@handrail/basics";
import type { GitCommitGuard } from "@handrail/commit-guard";
import { noteStart } from "./record/notes.js";
import { closeStep, openStep } from "./record/open-steps.js";
import { runStep } from "./record/run-step.js";
import { type Admitted, isRead, stepFor, writesOf } from "./record/step.js";
import { judge, loadAll } from "./refuse/judge.js";
import { checkCall, readSettings, type Settings } from "./settings.js";
import type {
  AfterOptions,
  BeforeOptions,
  CheckOptions,
  Decision,
  Refusal,
  Report,
  RunOptions,
  RunResult,
  ToolCall,
  ToolGuardOptions,
} from "./types.js";

/** What happens around an agent's tool call: refuses what would harm the person's work, and records the rest. */
export class ToolGuard {
  /** The name of the agent's record. */
  readonly id: string;
  readonly #settings: Settings;

  constructor(options: ToolGuardOptions) {
    this.#settings = readSettings(options);
    this.id = this.#settings.id;
  }

  /** The record, to show, commit or undo the agent's changes. */
  commitGuard(): Promise<GitCommitGuard> {
    return this.#settings.commitGuard();
  }

  /** Starts a turn, which is what one undo takes back. `label` is its prompt, and `assistant` such as "claude:opus". Runs no git. */
  async startTurn(label?: string, { assistant }: { assistant?: string } = {}): Promise<void> {
    demand(label === undefined || typeof label === "string", "label", "a string", label);
    if (await findCheckout(this.#settings.cwd))
      await (await this.commitGuard()).checkpoint({ label, assistant });
  }

  /** Decides whether a call may run, and records nothing. Use it before you ask the person. */
  async check(call: ToolCall, options: CheckOptions = {}): Promise<Decision> {
    checkCall(call);
    const admitted = await this.#admit(call, options);
    return "status" in admitted ? admitted : { status: "allowed" };
  }

  /** Decides whether a call may run, and if so opens its step. Never waits for another step. */
  async before(call: ToolCall & { id: string }, options: BeforeOptions = {}): Promise<Decision> {
    checkCall(call, true);
    const admitted = await this.#admit(call, options);
    if ("status" in admitted) return admitted;
    await this.#noteStart(admitted);
    await openStep(call.id, admitted, this.#settings, options);
    return { status: "allowed" };
  }

  /** Closes a call's step, perhaps in another process. Without an open one it does nothing. */
  async after(call: ToolCall & { id: string }, options: AfterOptions = {}): Promise<Report> {
    checkCall(call, true);
    return closeStep(call, this.#settings, options);
  }

  /** Decides whether a call may run, and if so runs `action` as its step. What `action` throws is thrown on. */
  async run<Value>(
    call: ToolCall,
    action: () => Value | Promise<Value>,
    options: RunOptions = {},
  ): Promise<RunResult<Value>> {
    checkCall(call);
    checkCallback("action", action ?? null);
    checkCallback("onFinished", options.onFinished);
    // The action may replace the files that this program runs from.
    await loadAll();
    const admitted = await this.#admit(call, options);
    if ("status" in admitted) return admitted;
    await this.#noteStart(admitted);
    return { status: "done", ...(await runStep(action, admitted, this.#settings, options)) };
  }

  async #admit(call: ToolCall, options: CheckOptions): Promise<Admitted | Refusal> {
    const { discard = [], signal } = options;
    demand(Array.isArray(discard), "discard", "an array of paths", discard);
    signal?.throwIfAborted();
    const writes = await writesOf(call, this.#settings, options);
    const harmless = !writes || isRead(writes) || this.#settings.recordOnly;
    const refusal = harmless ? undefined : await judge(call, this.#settings, options);
    const agreed = new Set(discard);
    const isLifted = refusal?.reason === "discard" && refusal.paths.every((path) => agreed.has(path));
    if (refusal && !isLifted) return refusal;
    return { step: await stepFor(call, writes, this.#settings), discarded: refusal?.paths ?? [] };
  }

  async #noteStart({ step }: Admitted): Promise<void> {
    if (step?.writes?.kind === "anything") await noteStart(this.id);
  }
}
