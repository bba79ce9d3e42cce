import type { Voice } from "../desk.js";

/** "1 line", "2 lines". */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** `text`, or its first `length` characters and an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `text` as one short line. */
export function oneLine(text: string): string {
  return shorten(text.slice(0, 1000).replace(/\s+/g, " ").trim(), 200);
}

/** A list of paths that stays short, however many there are. */
export function pathList(paths: readonly string[], most = 50): string {
  const shown = paths.slice(0, most).join(", ");
  return paths.length > most ? `${shown} and ${paths.length - most} more` : shown;
}

/** A path that cannot pass for two, or for another. */
export function showPath(path: string): string {
  return /[\n\r\t]|\p{Cs}/u.test(path) ? JSON.stringify(path) : path;
}

/** A word as it must be typed in a command. */
export function typed(word: string, prefix: Voice["prefix"]): string {
  const safe = word.startsWith("-") ? `./${word}` : word;
  if (/^[\p{L}\p{N}_./@+-]+$/u.test(safe)) return safe;
  if (prefix === "handrail ") return `'${safe.replaceAll("'", "'\\''")}'`;
  // A slash command has no escapes, but three kinds of quotes.
  if (!safe.includes("'")) return `'${safe}'`;
  return safe.includes('"') ? `“${safe}”` : `"${safe}"`;
}

/** A time in the reader's zone, such as "2030-01-31 09:00". */
export function showTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

/** "turn 3", "turns 3, 5". */
export function turnList(turns: readonly number[]): string {
  return `${turns.length === 1 ? "turn" : "turns"} ${turns.toSorted((a, b) => a - b).join(", ")}`;
}

/** A host's session id is a UUID, whose start is enough to tell it and to type it. */
export function shortId(id: string): string {
  return id.replace(/(?<=[\da-f]{8}-[\da-f]{4})(-[\da-f]{4}){2}-[\da-f]{12}$/, "");
}
