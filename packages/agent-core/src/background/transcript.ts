import type { AgentEvent } from "../turn/events.js";
import { shorten } from "../wording.js";

const MOST_OF_A_RESULT = 2000;

/** Writes what a sub-agent says and does to its run's log. Call `end` when the turn is over. */
export function transcribe(
  log: (text: string) => void,
  redact: (text: string) => string,
): { onEvent: (event: AgentEvent) => void; end: () => void } {
  // The model's words are held until they are whole, since a key could be cut between two pieces.
  let words = "";
  const say = (text: string): void => {
    if (text.trim() !== "") log(`${text.trimEnd()}\n`);
  };
  const end = (): void => {
    say(redact(words));
    words = "";
  };
  const onEvent = (event: AgentEvent): void => {
    if (event.type === "text") {
      words += event.text;
      return;
    }
    end();
    if (event.type === "notice") say(redact(event.text));
    if (event.type === "tool-start") say(redact(`> ${event.description}`));
    if (event.type === "tool-end")
      say(shorten(redact(event.result.output), MOST_OF_A_RESULT).replace(/^/gm, "  "));
  };
  return { onEvent, end };
}
