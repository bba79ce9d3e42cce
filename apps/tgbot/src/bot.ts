import type { Agent } from "@handrail/agent-core";
import type { Admission } from "./chat/admission.js";
import type { Approvals } from "./chat/approvals.js";
import type { Config } from "./start/config.js";
import type { Lifetime } from "./start/lifetime.js";
import type { Moves } from "./state/moves.js";
import type { Outbox } from "./state/outbox.js";
import type { StateFile } from "./state/state-file.js";
import type { Client } from "./telegram/api.js";
import type { Sender } from "./telegram/sender.js";

/** What all chats share. */
export interface Bot {
  username: string;
  config: Config;
  api: Client;
  agent: Agent;
  state: StateFile;
  moves: Moves;
  sender: Sender;
  outbox: Outbox;
  admission: Admission;
  approvals: Approvals;
  lifetime: Lifetime;
  /** Hides the token and the model's keys. */
  redact(text: string): string;
  /** Prints a redacted line for the owner. */
  log(line: string): void;
}
