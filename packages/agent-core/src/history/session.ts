import type { FileSnapshotStore, SessionLease } from "@handrail/session-store";
import type { ModelMessage } from "ai";
import { wellFormed } from "../model/well-formed.js";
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
  /** The id under which commit-guard records its changes. Default: the session's own. */
  record?: string;
  /** The app's name for where it began, such as a chat. */
  origin?: string;
}

/** Where conversations are kept. */
export type SessionStore = FileSnapshotStore<ModelMessage, SessionMeta>;

/** One conversation's history, in memory and on disk alike. Nothing is written until there is something to keep. */
export class Session {
  /** The provider's token count for the first `messages` messages, from the last request. */
  counted: { messages: number; tokens: number } | undefined;
  readonly #store: SessionStore;
  #messages: ModelMessage[] = [];
  #meta: SessionMeta;
  #lease: SessionLease<ModelMessage, SessionMeta> | undefined;
  #state: "new" | "unsaved copy" | "stored" = "new";

  constructor(
    store: SessionStore,
    readonly id: string,
    workspace: string,
    origin?: string,
  ) {
    this.#store = store;
    this.#meta = { version: VERSION, title: "", workspace, origin, window: { from: 0, reasoningFrom: 0 } };
  }

  get messages(): readonly ModelMessage[] {
    return this.#messages;
  }

  get meta(): Readonly<SessionMeta> {
    return this.#meta;
  }

  get record(): string {
    return this.#meta.record ?? this.id;
  }

  /** Whether it holds nothing yet. */
  get isNew(): boolean {
    return this.#state === "new";
  }

  /** Sets the record of a new session. It is stored with the first write. */
  inherit(record: string | undefined): void {
    this.#meta = { ...this.#meta, record };
  }

  /** Takes the lease and reads what is stored. Throws SESSION_BUSY if another writer has it. */
  async load(): Promise<void> {
    this.#lease = await this.#store.open(this.id);
    try {
      if (await this.#read(this.id)) this.#state = "stored";
      await this.answerInterruptedCalls();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** Reads another session, also one that is open elsewhere. Nothing is written until {@link keep}. */
  async copy(source: string): Promise<void> {
    if (!(await this.#read(source))) throw new Error(`There is no session "${source}" to copy.`);
    this.#state = "unsaved copy";
    this.inherit(this.#meta.record ?? source);
    await this.answerInterruptedCalls();
  }

  /** Stores a copy, and from then on all that is added to it. */
  async keep(): Promise<void> {
    if (this.#state !== "unsaved copy") return;
    this.#lease ??= await this.#store.open(this.id);
    await this.#lease.save({ messages: this.#messages, meta: this.#meta });
    this.#state = "stored";
  }

  /** Gives a result to each call that a crash left without one. None of them is run again. */
  async answerInterruptedCalls(): Promise<void> {
    await this.append(
      ...unansweredCalls(this.#messages).map((call) => resultMessage(call, "error-text", INTERRUPTED)),
    );
  }

  async append(...messages: ModelMessage[]): Promise<void> {
    if (messages.length === 0) return;
    if (this.isNew) await this.update({});
    if (this.#state === "stored") await this.#lease?.append(wellFormed(messages));
    this.#messages.push(...messages);
  }

  async update(changes: Partial<SessionMeta>): Promise<void> {
    const meta = { ...this.#meta, ...changes };
    if (this.#state !== "unsaved copy") {
      this.#lease ??= await this.#store.open(this.id);
      await this.#lease.setMeta(meta);
      this.#state = "stored";
    }
    this.#meta = meta;
  }

  async close(): Promise<void> {
    await this.#lease?.close();
  }

  /** Whether there was such a session. */
  async #read(id: string): Promise<boolean> {
    const stored = await this.#store.load(id);
    if (stored?.meta && stored.meta.version !== VERSION)
      throw new Error(
        `Session ${id} was written by a newer release or another program, and was left as it is.`,
      );
    this.#messages = stored?.messages ?? [];
    const { window } = stored?.meta ?? this.#meta;
    // Damaged lines that were skipped must not push the window past the end, where it would hide new prompts.
    this.#meta = {
      ...this.#meta,
      ...stored?.meta,
      window: { ...window, from: Math.min(window.from, this.#messages.length) },
    };
    return stored !== null;
  }
}
