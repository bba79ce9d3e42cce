import { createHash } from "node:crypto";
import type { AssistantModelMessage, ModelMessage } from "ai";
import { textOf } from "../history/messages.js";

type Part = Exclude<AssistantModelMessage["content"], string>[number];

/** Google's own word for a signature that was lost. */
const NO_SIGNATURE = "skip_thought_signature_validator";
const CACHED = { cache_control: { type: "ephemeral" } };

/** Gemini signs the first call of an answer. */
export function standInForSignatures(messages: ModelMessage[]): ModelMessage[] {
  return mapAnswers(messages, (parts) => {
    const first = parts.find((part) => part.type === "tool-call");
    if (!first || first.providerOptions?.compatible?.thoughtSignature) return parts;
    const providerOptions = { compatible: { thoughtSignature: NO_SIGNATURE } };
    return parts.with(parts.indexOf(first), { ...first, providerOptions });
  });
}

/** An answer that was stopped, or is another model's, has no reasoning. An empty text would count as none. */
export function standInForReasoning(messages: ModelMessage[]): ModelMessage[] {
  return mapAnswers(messages, (parts) =>
    parts.some((part) => part.type === "reasoning" && part.text !== "")
      ? parts
      : [{ type: "reasoning", text: " " }, ...parts],
  );
}

/** For a server that refuses reasoning in a request. */
export function leaveOutReasoning(messages: ModelMessage[]): ModelMessage[] {
  return mapAnswers(messages, (parts) => parts.filter(({ type }) => type !== "reasoning"));
}

/** The person speaks right after a result when they stop a turn, or write during one. */
export function answerBeforeUser(messages: ModelMessage[]): ModelMessage[] {
  const pause: ModelMessage = { role: "assistant", content: [{ type: "text", text: "(Interrupted.)" }] };
  return messages.flatMap((message, index) =>
    message.role === "user" && messages[index - 1]?.role === "tool" ? [pause, message] : [message],
  );
}

/** For the calls that another model made. */
export function shortenIds(messages: ModelMessage[]): ModelMessage[] {
  const shorten = <T extends object>(part: T): T =>
    "toolCallId" in part && !/^[a-z\d]{9}$/i.test(String(part.toolCallId))
      ? {
          ...part,
          toolCallId: createHash("sha256").update(String(part.toolCallId)).digest("hex").slice(0, 9),
        }
      : part;
  return mapAnswers(messages, (parts) => parts.map(shorten)).map((message) =>
    message.role === "tool" ? { ...message, content: message.content.map(shorten) } : message,
  );
}

/** One mark on the last message caches all that comes before it. */
export function markForCache(messages: ModelMessage[]): ModelMessage[] {
  const last = messages.at(-1);
  if (last?.role === "tool") {
    const mark = { providerOptions: { openaiCompatible: CACHED } };
    const content = last.content.map((part, index, { length }) =>
      index === length - 1 ? { ...part, ...mark } : part,
    );
    return messages.with(-1, { ...last, content });
  }
  if (last?.role !== "user") return messages;
  // The client would send a single part as a plain string, which cannot bear a mark.
  const part = { type: "text", text: textOf(last) } as const;
  const providerOptions = { openaiCompatible: { content: [{ ...part, ...CACHED }] } };
  return messages.with(-1, { role: "user", content: [{ ...part, providerOptions }] });
}

function mapAnswers(messages: ModelMessage[], change: (parts: Part[]) => Part[]): ModelMessage[] {
  return messages.map((message) =>
    message.role === "assistant" && typeof message.content !== "string"
      ? { ...message, content: change(message.content) }
      : message,
  );
}
