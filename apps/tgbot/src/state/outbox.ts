import type { Lifetime } from "../start/lifetime.js";
import { apiCodeOf, describeError } from "../telegram/api.js";
import type { Place } from "../telegram/place.js";
import type { Button, Sender } from "../telegram/sender.js";
import { type Part, toPieces } from "../text/pieces.js";
import type { Letter } from "./format.js";
import type { StateFile } from "./state-file.js";

interface OutboxParts {
  state: StateFile;
  sender: Sender;
  lifetime: Lifetime;
  log(line: string): void;
  redact(text: string): string;
}

/** Something to say. The buttons go below its last message. */
export interface Reply {
  parts: Part[];
  buttons?: Button[];
}

/** Replies on their way out. Each is stored until Telegram has taken it, so an outage or a crash loses none. */
export class Outbox {
  readonly #deliveries = new Map<Place, Promise<void>>();

  constructor(private readonly bot: OutboxParts) {}

  /** Queues replies behind the place's earlier ones, and resolves once they are stored. */
  post(place: Place, ...replies: Reply[]): Promise<void> {
    const { state, redact } = this.bot;
    for (const { parts, buttons } of replies) {
      const letters = toPieces(parts, redact).map((piece, index, { length }) => {
        return { place, ...piece, buttons: index === length - 1 ? buttons : undefined };
      });
      state.data.outbox.push(...letters);
    }
    this.#startDelivery(place);
    return state.save();
  }

  /** Says something that only matters now, ahead of all that waits and without storing it. */
  tell(place: Place, ...parts: Part[]): void {
    const { sender, lifetime, redact } = this.bot;
    const send = async (): Promise<void> => {
      for (const piece of toPieces(parts, redact)) await sender.send(place, piece, { priority: "control" });
    };
    lifetime.attempt(`write to chat ${place}`, send());
  }

  /** Resolves once nothing is on its way to `place`. */
  async delivered(place: Place): Promise<void> {
    await this.#deliveries.get(place);
  }

  /** Sends what an earlier process left. */
  resume(): void {
    for (const { place } of this.bot.state.data.outbox) this.#startDelivery(place);
  }

  #startDelivery(place: Place): void {
    if (this.#deliveries.has(place)) return;
    const delivery = this.#deliver(place);
    this.#deliveries.set(place, delivery);
    this.bot.lifetime.run(delivery);
  }

  async #deliver(place: Place): Promise<void> {
    const { state } = this.bot;
    for (;;) {
      await state.save();
      const letter = state.data.outbox.find((waiting) => waiting.place === place);
      if (!letter || this.bot.sender.closed.aborted) break;
      if (await this.#send(letter)) state.data.outbox.splice(state.data.outbox.indexOf(letter), 1);
    }
    this.#deliveries.delete(place);
  }

  /** Whether the letter is done with: taken, or refused for good, as when the person has blocked the bot. */
  async #send(letter: Letter): Promise<boolean> {
    try {
      await this.bot.sender.send(letter.place, letter, { buttons: letter.buttons });
    } catch (error) {
      if (this.bot.sender.closed.aborted) return false;
      if (apiCodeOf(error) === 401) {
        // The letter stays stored, for a start with the new token.
        throw new Error(
          `Telegram refuses to take messages (${describeError(error)}). Check TELEGRAM_BOT_TOKEN.`,
        );
      }
      this.bot.log(`Telegram refused a message for chat ${letter.place}: ${describeError(error)}`);
    }
    return true;
  }
}
