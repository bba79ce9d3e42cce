import { setTimeout as delay } from "node:timers/promises";
import type { AgentEvent } from "@handrail/agent-core";
import type { Place } from "../telegram/place.js";
import { type Piece, toPieces } from "../text/pieces.js";
import { shorten } from "../text/split.js";
import { duration } from "./duration.js";
import type { Messenger } from "./messenger.js";

/** An answer that comes sooner, and without tools, needs no progress message. */
const QUIET_MS = 1000;
const EDIT_GAP_MS = { private: 2000, group: 6000 };
const MAX_LINES = 10;
const MAX_LINE_LENGTH = 300;
const MARKS = { ok: "✓", error: "✗", refused: "⊘" };

/** The one message that shows what a turn is doing. The turn never waits for it. */
export class Progress {
  readonly #lines = new Map<string | symbol, string>();
  readonly #startedAt = performance.now();
  readonly #finished = new AbortController();
  readonly #quiet = setTimeout(() => this.#refresh(), QUIET_MS);
  #heading = "Working… /stop ends it.";
  #words = "";
  #message: { id: number; html: string } | undefined;
  #busy = false;

  constructor(
    private readonly place: Place,
    private readonly bot: Messenger,
  ) {}

  /** Takes in an event of the turn. */
  note(event: AgentEvent): void {
    if (event.type === "text") {
      this.#words += event.text;
      return;
    }
    // Words that a tool call follows are remarks on the way, not the answer.
    if (event.type === "tool-start" && this.#words.trim()) this.#setLine(Symbol(), this.#words);
    this.#words = "";
    if (event.type === "notice") this.#setLine(Symbol(), event.text);
    else if (event.type === "tool-start") this.#setLine(event.id, `▸ ${event.description}`);
    else
      this.#setLine(event.id, `${MARKS[event.result.status]} ${event.description}: ${event.result.summary}`);
    this.#refresh();
  }

  /** Leaves the message, if there is one, as a record of the turn. */
  finish(): void {
    clearTimeout(this.#quiet);
    this.#heading = `Worked for ${duration((performance.now() - this.#startedAt) / 1000)}.`;
    this.#finished.abort();
    if (this.#message) this.#refresh();
  }

  #setLine(key: string | symbol, text: string): void {
    this.#lines.set(key, shorten(this.bot.redact(text).replace(/\s+/g, " ").trim(), MAX_LINE_LENGTH));
    for (const old of [...this.#lines.keys()].slice(0, -MAX_LINES)) this.#lines.delete(old);
  }

  #refresh(): void {
    if (this.#busy) return;
    // After a failure it stays set: the person may have deleted the message.
    this.#busy = true;
    this.bot.lifetime.attempt(`show progress in chat ${this.place}`, this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    const { config } = this.bot;
    const { signal } = this.#finished;
    const gapMs = EDIT_GAP_MS[this.place.startsWith("-") ? "group" : "private"] / config.sendSpeed;
    for (let piece = this.#render(); piece.html !== this.#message?.html; piece = this.#render()) {
      try {
        await this.#show(piece);
      } catch (error) {
        // The turn ended while the message waited to be sent.
        if (error === signal.reason) return;
        throw error;
      }
      // The turn's end cuts the gap short.
      await delay(gapMs, undefined, { signal }).catch(() => {});
    }
    this.#busy = false;
  }

  async #show(piece: Piece): Promise<void> {
    const { sender } = this.bot;
    const priority = "progress";
    let id = this.#message?.id;
    if (id === undefined)
      id = await sender.send(this.place, piece, { priority, signal: this.#finished.signal });
    else await sender.edit(this.place, id, piece, { priority });
    this.#message = { id, html: piece.html };
  }

  #render(): Piece {
    const lines = [...this.#lines.values()].join("\n");
    // The limits on lines keep it to one.
    return toPieces([this.#heading, lines], this.bot.redact)[0] as Piece;
  }
}
