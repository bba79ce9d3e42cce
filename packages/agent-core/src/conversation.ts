import type { GitCommitGuard } from "@handrail/commit-guard";
import { z } from "zod";
import { noteMessage, userMessage } from "./history/messages.js";
import type { Session } from "./history/session.js";
import { buildSystemPrompt } from "./history/system-prompt.js";
import type { ToolOffer } from "./model/ask.js";
import type { Model } from "./model/model.js";
import type { ToolExecutor } from "./tools/executor.js";
import type { ApprovalRequest, Approver } from "./tools/tool.js";
import { messageOf, oneLine, shorten } from "./tools/wording.js";
import { Context } from "./turn/context.js";
import type { AgentEvent, TurnIo, TurnResult } from "./turn/events.js";
import { runSteps } from "./turn/turn.js";

/** What a conversation is made of. */
export interface ConversationParts {
  workspace: string;
  stateDir: string;
  origin: string | undefined;
  session: Session;
  model: Model;
  guard: GitCommitGuard;
  executor: ToolExecutor;
  maxSteps: number;
  redact: (text: string) => string;
  /** Runs before each prompt is stored, and passes on what the model has yet to hear. */
  beforeTurn: (tell: (text: string) => Promise<void>) => Promise<void>;
  afterTurn: (warn: (text: string) => void) => Promise<void>;
  onClose: () => void;
}

/** One stored conversation with the model. Its id also names its commit-guard record. */
export class Conversation {
  readonly id: string;
  readonly workspace: string;
  readonly stateDir: string;
  /** The app's name for where it takes place, such as a chat. Background runs report back to there. */
  readonly origin: string | undefined;
  readonly guard: GitCommitGuard;
  readonly executor: ToolExecutor;
  readonly redact: (text: string) => string;
  readonly #parts: ConversationParts;
  readonly #alwaysApproved = new Set<ApprovalRequest["kind"]>();
  readonly #heldNotes: string[] = [];
  readonly #closing = new AbortController();
  #model: Model;
  #running: Promise<unknown> | undefined;

  constructor(parts: ConversationParts) {
    this.id = parts.session.id;
    this.workspace = parts.workspace;
    this.stateDir = parts.stateDir;
    this.redact = parts.redact;
    this.origin = parts.origin;
    this.guard = parts.guard;
    this.executor = parts.executor;
    this.#parts = parts;
    this.#model = parts.model;
  }

  get modelName(): string {
    return this.#model.name;
  }

  /** Runs one turn. Never throws. */
  async send(prompt: string, io: TurnIo): Promise<TurnResult> {
    const { session, executor, maxSteps, redact, afterTurn } = this.#parts;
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
        await this.#beginTurn(prompt, warn);
        return runSteps({
          prompt,
          session,
          context,
          executor,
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
    this.#parts.onClose();
  }

  async #beginTurn(prompt: string, warn: (text: string) => void): Promise<void> {
    const { session, beforeTurn, redact } = this.#parts;
    const { workspace } = this;
    const tell = (text: string): Promise<void> => session.append(noteMessage(text));
    if (prompt.trim() === "") throw new Error("The prompt is empty.");

    if (session.meta.system === undefined) {
      const system = await buildSystemPrompt(workspace, warn);
      await session.update({ system, workspace, title: shorten(oneLine(redact(prompt)), 60) });
    }
    await session.answerInterruptedCalls();
    if (session.meta.workspace !== workspace) {
      await tell(`Your workspace is now ${workspace}.`);
      await session.update({ workspace });
    }
    await beforeTurn(tell).catch((error) =>
      warn(`The model was not told of finished runs: ${messageOf(error)}`),
    );
    await session.append(userMessage(prompt));
    await this.guard
      .checkpoint()
      .catch((error) => warn(`/undo cannot tell this turn from the last: ${messageOf(error)}`));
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

  #newContext(io: TurnIo): { context: Context; signal: AbortSignal; emit: (event: AgentEvent) => void } {
    const signal = AbortSignal.any([this.#closing.signal, ...(io.signal ? [io.signal] : [])]);
    const emit = (event: AgentEvent): void => io.onEvent?.(event);
    const context = new Context({
      session: this.#parts.session,
      model: this.#model,
      tools: offersOf(this.executor),
      signal,
      emit,
    });
    return { context, signal, emit };
  }

  #remembering(approve: Approver): Approver {
    return async (request, signal) => {
      if (this.#alwaysApproved.has(request.kind)) return { status: "approved" };
      const approval = await approve(request, signal);
      if (approval.status === "approved" && approval.always) this.#alwaysApproved.add(request.kind);
      return approval;
    };
  }
}

function offersOf({ tools }: ToolExecutor): ToolOffer[] {
  return tools.map(({ name, description, schema }) => {
    const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
    return { name, description, parameters };
  });
}
