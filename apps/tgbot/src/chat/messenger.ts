import type { Config } from "../start/config.js";
import type { Lifetime } from "../start/lifetime.js";
import type { Sender } from "../telegram/sender.js";

/** The part of the bot that puts a message into a chat. */
export interface Messenger {
  config: Config;
  sender: Sender;
  lifetime: Lifetime;
  /** Hides the token and the model's keys. */
  redact(text: string): string;
}
