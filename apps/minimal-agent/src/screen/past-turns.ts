import type { PastTurn } from "@handrail/agent-core";
import type { Screen } from "./screen.js";

const SHOWN = { promptLines: 5, calls: 5, answerLines: 20, lineCharacters: 1000 };

/** Reminds the person of a conversation that they come back to. */
export function showPastTurns(turns: PastTurn[], screen: Screen): void {
  for (const { prompt, calls, answer } of turns) {
    screen.line(`» ${firstLines(prompt, SHOWN.promptLines)}`, "bold");
    if (calls.length > SHOWN.calls) screen.line(`· ${calls.length - SHOWN.calls} earlier calls`, "dim");
    for (const call of calls.slice(-SHOWN.calls)) screen.line(`· ${call}`, "dim");
    screen.line(answer && `${firstLines(answer, SHOWN.answerLines)}\n`);
  }
}

function firstLines(text: string, most: number): string {
  const lines = text.trim().split("\n");
  const shown = lines
    .slice(0, most)
    .map((line) => (line.length > SHOWN.lineCharacters ? `${line.slice(0, SHOWN.lineCharacters)}…` : line));
  return [...shown, ...(lines.length > most ? [`… and ${lines.length - most} more lines`] : [])].join("\n");
}
