import { createHash } from "node:crypto";
import type { ModelMessage } from "ai";
import { chooseCut, estimateTokens } from "../history/cut.js";
import { outlivesCompaction, requestMessages } from "../history/request.js";
import type { Session } from "../history/session.js";
import { summarise } from "../history/summary.js";
import { type Answer, ask, type ToolOffer } from "../model/ask.js";
import { ModelFailure } from "../model/failure.js";
import type { Model } from "../model/model.js";
import type { AgentEvent, Usage } from "./events.js";

/** Compaction starts at this share of the context limit, which leaves room for an answer and its results. */
const NEARLY_FULL = 0.8;
const MOST_RECOVERIES = 5;

interface Parts {
  session: Session;
  model: Model;
  tools: readonly ToolOffer[];
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
}

/** What the model sees of a session during one turn, kept within its limit. */
export class Context {
  readonly usage: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Gets the model's next answer to `prompt`, compacting first or after an overflow, and mending what a server rejects. */
  async nextAnswer(prompt: string, onText: (text: string) => void): Promise<Answer> {
    const { session, model, tools, signal } = this.#parts;
    const { system } = session.meta;
    await this.#bindReasoning();
    if (this.#tokens() > model.contextLimit * NEARLY_FULL) await this.#makeRoom(prompt, model.contextLimit);

    for (let recoveries = 0; ; recoveries++) {
      const messages = this.#messages();
      const quirks = model.quirks?.state;
      try {
        const answer = await this.#ask({ system, messages, tools, signal, onText });
        session.counted = { messages: session.messages.length, tokens: answer.usage.inputTokens };
        return answer;
      } catch (error) {
        if (!(error instanceof ModelFailure) || recoveries === MOST_RECOVERIES) throw error;
        if (error.kind === "rejected") model.quirks?.learn(error.words);
        const limit = Math.min(model.contextLimit, estimateTokens(messages));
        const mayWorkNow =
          (error.kind === "rejected" && model.quirks?.state !== quirks) ||
          (error.kind === "stale-reasoning" && (await this.#dropStaleReasoning())) ||
          (error.kind === "overflow" && (await this.#makeRoom(prompt, limit)));
        if (!mayWorkNow) throw error;
      }
    }
  }

  /** Replaces all that the model sees with a summary. False if there is nothing to summarise. */
  compactAll(): Promise<boolean> {
    const { session, model } = this.#parts;
    return this.#compact(session.messages.length, model.contextLimit);
  }

  /** The provider's own count where there is one, plus a guess at what came after it. */
  #tokens(): number {
    const { session, tools } = this.#parts;
    const { counted, messages, meta } = session;
    if (counted?.tokens) return counted.tokens + estimateTokens(messages.slice(counted.messages));
    return estimateTokens([meta.system, tools, this.#messages()]);
  }

  #messages(): ModelMessage[] {
    const { session, model } = this.#parts;
    const { window } = session.meta;
    // Such reasoning is plain text, which is bound to nothing.
    const reasoningFrom = model.quirks?.has("all-reasoning") ? 0 : window.reasoningFrom;
    const ownIds = model.quirks?.has("own-ids");
    const messages = requestMessages(session.messages, { ...window, reasoningFrom }, { ownIds });
    return model.quirks?.mend(messages) ?? messages;
  }

  #makeRoom(prompt: string, limit: number): Promise<boolean> {
    const { messages, meta } = this.#parts.session;
    const cut = meta.window.from + chooseCut(messages.slice(meta.window.from), limit);
    return this.#compact(cut, limit, cut === messages.length ? prompt : undefined);
  }

  async #compact(cut: number, limit: number, runningPrompt?: string): Promise<boolean> {
    const { session, model, signal, emit } = this.#parts;
    const { from, summary: earlier } = session.meta.window;
    if (cut <= from) return false;

    emit({
      type: "notice",
      text: "Summarising earlier messages to make room. The full history stays on disk.",
    });
    const summary = await summarise(session.messages.slice(from, cut), {
      earlier,
      limit,
      ask: (question) => this.#ask({ ...question, signal }),
    });
    const reasoningFrom = outlivesCompaction(session.messages.slice(cut), model.name)
      ? session.meta.window.reasoningFrom
      : session.messages.length;
    await session.update({ window: { from: cut, summary, runningPrompt, reasoningFrom } });
    session.counted = undefined;
    return true;
  }

  /** Reasoning is valid only for the model and tools that it was made with; a release can change the tools. */
  async #bindReasoning(): Promise<void> {
    const { session, model, tools } = this.#parts;
    const boundTo = createHash("sha256")
      .update(JSON.stringify([model.name, tools]))
      .digest("hex")
      .slice(0, 16);
    if (session.meta.boundTo !== boundTo) await this.#dropReasoning(boundTo);
  }

  /** False if none was sent. */
  async #dropStaleReasoning(): Promise<boolean> {
    const { messages, meta } = this.#parts.session;
    if (meta.window.reasoningFrom >= messages.length) return false;
    await this.#dropReasoning();
    return true;
  }

  #dropReasoning(boundTo = this.#parts.session.meta.boundTo): Promise<void> {
    const { session } = this.#parts;
    return session.update({
      boundTo,
      window: { ...session.meta.window, reasoningFrom: session.messages.length },
    });
  }

  async #ask(question: Parameters<typeof ask>[1]): Promise<Answer> {
    const { model, emit } = this.#parts;
    const answer = await ask(model, { ...question, onRetry: (text) => emit({ type: "notice", text }) });
    for (const kind of ["inputTokens", "cachedTokens", "outputTokens"] as const)
      this.usage[kind] += answer.usage[kind];
    return answer;
  }
}
