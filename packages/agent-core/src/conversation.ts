import { messageOf } from "@handrail/basics";
import type { GitCommitGuard } from "@handrail/commit-guard";
import { noteMessage, userMessage } from "./history/messages.js";
import { lastTurns, type PastTurn } from "./history/past-turns.js";
import { ask } from "./model/ask.js";
import type { Model } from "./model/model.js";
import type { ToolExecutor } from "./tools/executor.js";
import { offersOf } from "./tools/offers.js";
import type { ApprovalRequest, Approver, ToolResult } from "./tools/tool.js";
import { beginTurn, type TurnSetting } from "./turn/begin.js";
import { Context } from "./turn/context.js";
import type { AgentEvent, TurnIo, TurnResult } from "./turn/events.js";
import { runSteps } from "./turn/turn.js";

/** What a conversation is made of. */
export interface ConversationParts extends TurnSetting {
  /** Hides the state directory from git, and gives its path. */
  openStateDir: () => Promise<string>;
  appName: string;
  origin: string | undefined;
  model: Model;
  /** Makes the tools that work in the session's record. */
  equip: () => ToolExecutor;
  /** Moves the session to another record if its own is in use elsewhere. Gives the old one, if it has lines to adopt. */
  confirmRecord: () => Promise<string | undefined>;
  maxSteps: number;
  afterTurn: (warn: (text: string) => void) => Promise<void>;
  onClose: () => unknown;
}

/** One stored conversation with the model. */
export class Conversation {
  readonly id: string;
  readonly workspace: string;
  readonly openStateDir: ConversationParts["openStateDir"];
  /** The app's name for where it takes place, such as a chat. Background runs report back to there. */
  readonly origin: string | undefined;
  readonly redact: (text: string) => string;
  readonly #parts: ConversationParts;
  readonly #alwaysApproved = new Set<ApprovalRequest["kind"]>();
  readonly #heldNotes: string[] = [];
  readonly #closing = new AbortController();
  #executor: ToolExecutor;
  #recordConfirmed = false;
  #model: Model;
  #running: Promise<unknown> | undefined;

  constructor(parts: ConversationParts) {
    this.id = parts.session.id;
    this.workspace = parts.workspace;
    this.openStateDir = parts.openStateDir;
    this.redact = parts.redact;
    this.origin = parts.origin;
    this.#executor = parts.equip();
    this.#parts = parts;
    this.#model = parts.model;
  }

  get executor(): ToolExecutor {
    return this.#executor;
  }

  /** The record of the agent's changes, which goes on from the conversation before this one. */
  get guard(): GitCommitGuard {
    return this.#executor.guard;
  }

  get modelName(): string {
    return this.#model.name;
  }

  /** Runs one turn. Never throws. */
  async send(prompt: string, io: TurnIo): Promise<TurnResult> {
    const { session, maxSteps, redact, afterTurn } = this.#parts;
    const { context, signal, emit } = this.#newContext(io);
    const warn = (text: string): void => emit({ type: "notice", text });
    const approve = this.#remembering(io.approve);
    const progress = { text: "", changed: new Set<string>() };
    const ended = (status: TurnResult["status"], error?: string): TurnResult => ({
      status,
      text: progress.text,
      ...(error !== undefined && { error: redact(error) }),
      usage: context.usage,
      changed: [...progress.changed].sort(),
    });

    try {
      const status = await this.#alone(async () => {
        signal.throwIfAborted();
        await this.#confirmRecord();
        const assistant = `${this.#parts.appName}:${this.#model.name}`;
        await beginTurn(prompt, this.#parts, { policy: this.#executor.policy, assistant }, warn);
        return runSteps({
          prompt,
          session,
          context,
          executor: this.#executor,
          onOutput: io.onOutput,
          forbids: io.forbids,
          takeMessages: io.takeMessages,
          maxSteps,
          signal,
          approve,
          emit,
          redact,
          progress,
        });
      });
      if (status === "done") return ended(status);
      return ended(
        status,
        `The turn stopped at its limit of ${maxSteps} steps. Say "continue", or raise AI_MAX_STEPS.`,
      );
    } catch (error) {
      return signal.aborted && error === signal.reason ? ended("aborted") : ended("failed", messageOf(error));
    } finally {
      await afterTurn(warn);
    }
  }

  /** Asks the model one question, with no tools and no history. Nothing is stored, and it works during a turn. */
  async ask(
    { system, prompt }: { system: string; prompt: string },
    io: Pick<TurnIo, "signal">,
  ): Promise<string> {
    const messages = [userMessage(this.redact(prompt))];
    return (await ask(this.#model, { system, messages, signal: this.#signalOf(io) })).text;
  }

  /** Runs a shell command of the person's own, and tells the model of it. */
  async runForPerson(command: string, io: Pick<TurnIo, "signal" | "onOutput">): Promise<ToolResult> {
    const result = await this.#executor.runForPerson(command, { ...io, signal: this.#signalOf(io) });
    await this.tell(this.redact(`The person ran this command:\n$ ${command}\n${result.output}`));
    return result;
  }

  /** The last turns, the oldest first. */
  lastTurns(most: number): PastTurn[] {
    return lastTurns(this.#parts.session.messages, most, (call) =>
      this.redact(this.#executor.describe(call)),
    );
  }

  /** Replaces what the model sees with a summary. False if there is nothing to summarise. */
  compact(io: TurnIo): Promise<boolean> {
    return this.#alone(() => this.#newContext(io).context.compactAll());
  }

  /** Tells the model something along with the next prompt. */
  async tell(text: string): Promise<void> {
    // During a turn, it could come between a call and its result.
    if (this.#running) this.#heldNotes.push(text);
    else await this.#parts.session.append(noteMessage(text));
  }

  /** Goes on with another model, also after a restart, while the settings still name `replaces`. */
  async switchModel(model: Model, replaces: string): Promise<void> {
    await this.#alone(() => this.#parts.session.update({ model: { name: model.name, replaces } }));
    this.#model = model;
  }

  /** Stops a running turn, waits until it is stored, and gives the session up. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#running]);
    await this.#parts.session.close();
    await this.#parts.onClose();
  }

  /** Runs what reads and extends the history, and refuses a second at the same time. */
  #alone<T>(work: () => Promise<T>): Promise<T> {
    if (this.#running) return Promise.reject(new Error("A turn is running. Wait for it, or stop it first."));
    const running = work().finally(async () => {
      try {
        while (this.#heldNotes.length > 0)
          await this.#parts.session.append(...this.#heldNotes.splice(0).map(noteMessage));
      } finally {
        this.#running = undefined;
      }
    });
    this.#running = running;
    return running;
  }

  async #confirmRecord(): Promise<void> {
    if (this.#recordConfirmed) return;
    const { session, confirmRecord, equip } = this.#parts;
    const left = await confirmRecord();
    if (session.record !== this.guard.id) this.#executor = equip();
    if (left !== undefined) await this.guard.adopt([left]);
    this.#recordConfirmed = true;
  }

  #signalOf({ signal }: Pick<TurnIo, "signal">): AbortSignal {
    return AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]);
  }

  #newContext(io: TurnIo): { context: Context; signal: AbortSignal; emit: (event: AgentEvent) => void } {
    const signal = this.#signalOf(io);
    const emit = (event: AgentEvent): void => io.onEvent?.(event);
    const context = new Context({
      session: this.#parts.session,
      model: this.#model,
      tools: offersOf(this.executor.tools),
      signal,
      emit,
    });
    return { context, signal, emit };
  }

  #remembering(approve: Approver): Approver {
    return async (request, signal) => {
      if (request.once) return approve(request, signal);
      if (this.#alwaysApproved.has(request.kind)) return { status: "approved" };
      const approval = await approve(request, signal);
      if (approval.status === "approved" && approval.always) this.#alwaysApproved.add(request.kind);
      return approval;
    };
  }
}
