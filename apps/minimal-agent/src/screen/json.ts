import type { AppEvent } from "./view.js";

/** Prints an event as one line of JSON. */
export function printJson(event: AppEvent): void {
  // It has no bound, and the call's result holds its head and tail.
  if (event.type === "output") return;
  // JSON lets these stand, but a terminal acts on some, and some readers end a line at others.
  const line = JSON.stringify(event.type === "command" ? { ...event, lines: undefined } : event).replace(
    /[\p{Cc}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  process.stdout.write(`${line}\n`);
}
