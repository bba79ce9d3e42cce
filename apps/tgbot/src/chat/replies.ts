import type { TurnResult } from "@handrail/agent-core";
import { count } from "@handrail/review";
import type { Job } from "../state/format.js";
import type { Reply } from "../state/outbox.js";
import type { Button } from "../telegram/sender.js";
import { shorten } from "../text/split.js";
import type { Messenger } from "./messenger.js";

const MAX_LISTED_FILES = 20;
const MAX_QUOTE_LENGTH = 200;

/** Enough of a job for the person to recognise it. */
export function quote({ text, files }: Job, { redact }: Pick<Messenger, "redact">): string {
  const whole = [text, ...files.map(({ name }) => name)].join(" ").trim();
  return `“${shorten(redact(whole), MAX_QUOTE_LENGTH)}”`;
}

/** The model's answer, the turn's notices, and why it ended if it did not finish. */
export function answerOf({ status, text, error }: TurnResult, notices: string[]): Reply {
  const isSilent = status === "done" && text.trim() === "";
  const answer = isSilent ? "The model finished without a word." : { markdown: text };
  return { parts: [answer, ...new Set(notices), error ?? ""] };
}

/** The files that a turn changed, with what can be done about them. */
export function summaryOf(changed: string[], buttons: Button[]): Reply {
  const more = changed.length - MAX_LISTED_FILES;
  const list = [...changed.slice(0, MAX_LISTED_FILES), ...(more > 0 ? [`… and ${more} more`] : [])];
  return {
    parts: [`Changed ${count(changed.length, "file")}:`, { code: list.join("\n") }],
    buttons,
  };
}

/** Tells of a job that the bot's end cut short. */
export function interruptionOf(job: Job, bot: Pick<Messenger, "redact">): Reply {
  return {
    parts: [
      `This was interrupted when the bot went down: ${quote(job, bot)}`,
      "It will not run again by itself. /diff shows what has changed so far; write to carry on.",
    ],
  };
}
