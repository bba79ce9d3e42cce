import { UsageError } from "./failure.js";

const MAX_LISTED = 10;

/** The item with this id, or the only one whose id starts this way. */
export function pickById<T>(noun: string, id: string, items: readonly T[], idOf: (item: T) => string): T {
  const matches = id === "" ? [] : items.filter((item) => idOf(item).startsWith(id));
  const picked = matches.length === 1 ? matches[0] : matches.find((item) => idOf(item) === id);
  if (picked !== undefined) return picked;
  const list = (some: readonly T[]): string => some.slice(0, MAX_LISTED).map(idOf).join(", ") || "none";
  throw new UsageError(
    matches.length > 1
      ? `More than one ${noun} starts with ${JSON.stringify(id)}: ${list(matches)}.`
      : `There is no ${noun} ${JSON.stringify(id)}. The latest: ${list(items)}.`,
  );
}
