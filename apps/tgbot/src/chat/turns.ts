import { createHash } from "node:crypto";
import type { Turn } from "@handrail/commit-guard";
import { abridged, textOf, wordTurn } from "@handrail/review";
import type { Bot } from "../bot.js";
import type { Reply } from "../state/outbox.js";
import type { Button } from "../telegram/sender.js";
import { buttonsFor } from "./buttons.js";

type TurnAction = "diff" | "commit" | "undo" | "redo";
type Where = Pick<Bot, "agent">;

/** Each has a message of its own, and Telegram takes one a second. */
const MOST_WITH_BUTTONS = 5;
const TARGET = /^(\d+)\.(\w+)$/;

const ACTIONS: Record<Turn["state"], TurnAction[]> = {
  uncommitted: ["diff", "commit", "undo"],
  "partly-committed": ["diff", "commit", "undo"],
  "partly-undone": ["diff", "commit", "undo", "redo"],
  committed: ["diff", "undo"],
  undone: ["diff", "redo"],
  gone: ["diff"],
  unclaimed: ["diff"],
};

/** The buttons that act on one turn, for as long as it is in the log. */
export function turnButtons({ turn, state }: Pick<Turn, "turn" | "state">, bot: Where): Button[] {
  return buttonsFor(`${turn}.${markOf(bot)}`, ...ACTIONS[state]);
}

/** Whether a button is one turn's. The others name a job, and are for the conversation's latest changes. */
export function namesTurn(target: string): boolean {
  return TARGET.test(target);
}

/** The command that a button stands for, or undefined if its turn is another workspace's. */
export function commandOf(action: TurnAction, target: string, bot: Where): string | undefined {
  const [, turn, mark] = TARGET.exec(target) ?? [];
  if (turn === undefined) return `/${action}`;
  if (mark !== markOf(bot)) return undefined;
  return action === "diff" ? `/show ${turn}` : `/${action} --turn ${turn}`;
}

/** The log, with the latest turn at the bottom of the chat. */
export function logReplies(latestFirst: Turn[], bot: Where): Reply[] {
  const older = latestFirst.slice(MOST_WITH_BUTTONS).toReversed().flatMap(wordTurn);
  const latest = latestFirst.slice(0, MOST_WITH_BUTTONS).toReversed();
  return [
    ...(older.length > 0
      ? [{ parts: [textOf(abridged(older)), "/show TURN has the buttons for one of these."] }]
      : []),
    ...latest.map((turn) => ({ parts: [textOf(wordTurn(turn))], buttons: turnButtons(turn, bot) })),
  ];
}

/** Buttons outlive a restart, which may be in another checkout, with other turns of the same numbers. */
function markOf({ agent }: Where): string {
  return createHash("sha256").update(agent.workspace).digest("hex").slice(0, 8);
}
