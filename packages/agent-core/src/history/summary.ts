import type { ModelMessage } from "ai";
import { ModelFailure } from "../model/failure.js";
import { CHARS_PER_TOKEN } from "./cut.js";
import { callsOf, resultsOf, textOf, userMessage } from "./messages.js";

const SYSTEM = `You write the summary with which a coding agent carries on once its earlier messages are gone.
Keep what the person asked for and ruled out, the decisions made, the files and commands that matter, what is done, and what is left.
Be exact and brief. Answer with the summary alone.`;

const LONGEST_TEXT = 8000;
const LONGEST_TOOL_TEXT = 1500;
const SMALLEST_PIECE = 2000;

type Ask = (question: { system: string; messages: ModelMessage[] }) => Promise<{ text: string }>;

/**
 * Folds `messages` into the `earlier` summary. They may be more than the model can read at once, so they go
 * in pieces of half of `limit` tokens, and in smaller ones if the provider finds those too long.
 */
export async function summarise(
  messages: readonly ModelMessage[],
  { earlier = "", limit, ask }: { earlier: string | undefined; limit: number; ask: Ask },
): Promise<string> {
  let summary = earlier;
  let rest = messages.flatMap(describe).join("\n\n");
  let pieceLength = Math.min(rest.length, Math.max(SMALLEST_PIECE, (limit / 2) * CHARS_PER_TOKEN));
  while (rest !== "") {
    const piece = rest.slice(0, pieceLength);
    const prompt = `<summary-so-far>\n${summary}\n</summary-so-far>\n\n<conversation>\n${piece}\n</conversation>\n\nSummarise all of this.`;
    try {
      summary = (await ask({ system: SYSTEM, messages: [userMessage(prompt)] })).text.trim();
      rest = rest.slice(pieceLength);
    } catch (error) {
      if (!(error instanceof ModelFailure && error.kind === "overflow") || pieceLength <= SMALLEST_PIECE)
        throw error;
      pieceLength /= 2;
      continue;
    }
    if (summary === "")
      throw new Error("The model wrote an empty summary, so nothing was compacted. Try again.");
  }
  return summary;
}

function describe(message: ModelMessage): string[] {
  const text = textOf(message).trim();
  return [
    ...(text ? [`${message.role === "user" ? "Person" : "Agent"}: ${shorten(text, LONGEST_TEXT)}`] : []),
    ...callsOf(message).map(
      ({ toolName, input }) => `Call ${toolName}: ${shorten(JSON.stringify(input ?? {}), LONGEST_TOOL_TEXT)}`,
    ),
    ...resultsOf(message).map(
      ({ output }) => `Result: ${shorten("value" in output ? String(output.value) : "", LONGEST_TOOL_TEXT)}`,
    ),
  ];
}

function shorten(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest / 2)}\n[…]\n${text.slice(-longest / 2)}`;
}
