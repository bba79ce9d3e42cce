import type { HistoryItem, WireFormat } from "./exchange.js";

/** Throws what a provider would answer 400 for. */
export function enforceHistoryRules(history: HistoryItem[], format: WireFormat): void {
  const unanswered = new Set<string>();
  const seen = new Set<string>();
  for (const [index, item] of history.entries()) {
    if (item.kind === "result") {
      if (!unanswered.delete(item.id)) throw new Error(`The tool result ${item.id} answers no call.`);
      continue;
    }
    if (unanswered.size > 0 && (item.kind === "user" || history[index - 1]?.kind === "result")) {
      throw new Error(`The tool calls ${[...unanswered].join(", ")} have no result.`);
    }
    if (item.kind === "call") {
      if (format === "anthropic" && (seen.has(item.id) || !/^[\w-]+$/.test(item.id))) {
        throw new Error(`The tool call id ${item.id} is invalid or not unique.`);
      }
      unanswered.add(item.id);
      seen.add(item.id);
    } else if (item.kind !== "reasoning" && item.text.trim() === "") {
      throw new Error("Messages must have content that is not blank.");
    }
  }
  if (unanswered.size > 0) throw new Error(`The tool calls ${[...unanswered].join(", ")} have no result.`);
  if (history[0]?.kind !== "user") throw new Error("The conversation must start with a user message.");
  const last = history.at(-1)?.kind;
  if (last !== "user" && last !== "result") throw new Error("The conversation must end with a user message.");
}

/** Throws for half a surrogate pair anywhere in a request, also in the JSON of a call's arguments. */
export function enforceWellFormed(body: unknown): void {
  JSON.stringify(body, (key, value) => {
    if (key === "arguments" && typeof value === "string") enforceWellFormed(JSON.parse(value));
    if (/\p{Surrogate}/u.test(typeof value === "string" ? `${key} ${value}` : key))
      throw new Error("The request body is not valid JSON: no low surrogate in string.");
    return value;
  });
}
