import type { FileSnapshotStore, SessionLease } from "@handrail/session-store";
import type { ModelMessage } from "ai";
import { INTERRUPTED, resultMessage, unansweredCalls } from "./messages.js";
import type { Window } from "./request.js";

const VERSION = 1;

/** What is stored with a conversation's messages. */
export interface SessionMeta {
  version: typeof VERSION;
  /** The start of the first prompt. */
  title: string;
  workspace: string;
  /** Set with the first prompt, and never changed. */
  system?: string;
  window: Window;
  /** Names the model and tools that the reasoning in the window was made with. */
  boundTo?: string;
  /** The choice of `/model`. It holds for as long as the settings name the model that it replaced. */
  model?: { name: string; replaces: string };
  /** The background run that this is the conversation of. */
  runId?: string;
}

export type SessionStore = FileSnapshotStore<ModelMessage, SessionMeta>;

/** One conversation's history, in memory and on disk alike. Nothing is written until there is something to keep. */
export class Session {
  /** The provider's token count for the first `messages` messages, from the last request. */
  counted: { messages: number; tokens: number } | undefined;
  readonly #store: SessionStore;
  #messages: ModelMessage[] = [];
  #meta: SessionMeta;
  #lease: SessionLease<ModelMessage, SessionMeta> | undefined;

  constructor(
    store: SessionStore,
    readonly id: string,
    workspace: string,
  ) {
    this.#store = store;
    this.#meta = { version: VERSION, title: "", workspace, window: { from: 0, reasoningFrom: 0 } };
  }

  get messages(): readonly ModelMessage[] {
    return this.#messages;
  }

  get meta(): Readonly<SessionMeta> {
    return this.#meta;
  }

  /** Takes the lease and reads what is stored. Throws SESSION_BUSY if another writer has it. */
  async load(): Promise<void> {
    this.#lease = await this.#store.open(this.id);
    try {
      const stored = await this.#store.load(this.id);
      if (stored?.meta && stored.meta.version !== VERSION) {
        throw new Error(
          `Session ${this.id} was written by a newer release or another program, and was left as it is.`,
        );
      }
      this.#messages = stored?.messages ?? [];
      const { window } = stored?.meta ?? this.#meta;
      // Damaged lines that were skipped must not push the window past the end, where it would hide new prompts.
      this.#meta = {
        ...this.#meta,
        ...stored?.meta,
        window: { ...window, from: Math.min(window.from, this.#messages.length) },
      };
      await this.answerInterruptedCalls();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** Gives a result to each call that a crash left without one. None of them is run again. */
  async answerInterruptedCalls(): Promise<void> {
    await this.append(
      ...unansweredCalls(this.#messages).map((call) => resultMessage(call, "error-text", INTERRUPTED)),
    );
  }

  async append(...messages: ModelMessage[]): Promise<void> {
    if (messages.length === 0) return;
    if (!this.#lease) await this.update({});
    await this.#lease?.append(messages);
    this.#messages.push(...messages);
  }

  async update(changes: Partial<SessionMeta>): Promise<void> {
    const meta = { ...this.#meta, ...changes };
    this.#lease ??= await this.#store.open(this.id);
    await this.#lease.setMeta(meta);
    this.#meta = meta;
  }

  async close(): Promise<void> {
    await this.#lease?.close();
  }
}
