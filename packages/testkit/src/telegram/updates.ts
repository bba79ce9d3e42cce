import { type Params, Rejection } from "./wire.js";

type Update = { update_id: number } & Record<string, unknown>;

/** The updates that wait for the bot. Each comes again until a poll's offset confirms it. */
export class Updates {
  /** The id of the next update. Telegram picks a random one after a week of silence. */
  nextId = 1000;
  /** The updates that are not confirmed yet. */
  pending: Update[] = [];
  /** Whether a webhook is set, which makes polls fail. */
  webhook = false;
  #allowed: string[] = [];
  #wake: ((conflict?: Rejection) => void) | undefined;

  /** Adds an update, unless the bot has asked not to get its kind. */
  push(content: Record<string, unknown>): void {
    if (this.#allowed.length > 0 && !this.#allowed.some((kind) => kind in content)) return;
    this.pending.push({ update_id: this.nextId++, ...content });
    // Updates that a test pushes together arrive together.
    queueMicrotask(() => this.#wake?.());
  }

  /** Answers `getUpdates`. A new poll ends the one before it with 409. */
  async poll({ offset = 0, limit = 100, timeout = 0, allowed_updates }: Params): Promise<Update[]> {
    if (this.webhook)
      throw new Rejection(409, "Conflict: can't use getUpdates method while webhook is active");
    this.#wake?.(new Rejection(409, "Conflict: terminated by other getUpdates request"));
    this.#allowed = allowed_updates ?? this.#allowed;
    const confirm = (): Update[] => this.pending.filter(({ update_id }) => update_id >= offset);
    this.pending = confirm();
    if (this.pending.length === 0 && timeout > 0) await this.#wait(timeout);
    this.pending = confirm();
    return this.pending.slice(0, limit);
  }

  #wait(seconds: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#wake?.(), seconds * 1000).unref();
      this.#wake = (conflict) => {
        clearTimeout(timer);
        this.#wake = undefined;
        if (conflict) reject(conflict);
        else resolve();
      };
    });
  }
}
