import type { ModelMessage } from "ai";

/** Code and JSON take more tokens than prose, and too high a guess only compacts a little early. */
export const CHARS_PER_TOKEN = 3.5;

/** A guess at the tokens that a value takes in a request. */
export function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARS_PER_TOKEN);
}

/**
 * Where to cut a window of messages so that what follows fits well within `limit` tokens; 0 if no cut helps.
 * It cuts between whole turns. Only when the running turn alone is too large does it cut after that turn's
 * last result, which parts no call from its result either.
 */
export function chooseCut(messages: readonly ModelMessage[], limit: number): number {
  const sizes = messages.map(estimateTokens);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const runningTurn = messages.findLastIndex(({ role }) => role === "user");

  let kept = total;
  for (const [index, { role }] of messages.entries()) {
    if (role === "user" && kept <= Math.min(limit, total) / 4) return index;
    if (index === runningTurn && (kept <= limit / 2 || index === messages.length - 1)) return index;
    kept -= sizes[index] ?? 0;
  }
  return messages.length;
}
