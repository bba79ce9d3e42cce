import type { ModelMessage } from "ai";
import { callsOf, isNote, textOf } from "./messages.js";

/** A stored turn, as far as a person needs it to pick up the thread. */
export interface PastTurn {
  prompt: string;
  /** Each tool call in one line. */
  calls: string[];
  /** The model's last words. */
  answer: string;
}

/** The last `most` turns of a history, the oldest first. */
export function lastTurns(
  messages: readonly ModelMessage[],
  most: number,
  describe: (call: { name: string; input: unknown }) => string,
): PastTurn[] {
  const prompts = [...messages.entries()].filter(
    ([, message]) => message.role === "user" && !isNote(message),
  );
  return prompts.slice(-most).map(([start, prompt], index, shown) => {
    const answers = messages.slice(start, shown[index + 1]?.[0]).filter(({ role }) => role === "assistant");
    return {
      prompt: textOf(prompt),
      calls: answers.flatMap(callsOf).map(({ toolName, input }) => describe({ name: toolName, input })),
      answer: answers.map(textOf).findLast((text) => text.trim() !== "") ?? "",
    };
  });
}
