import type { AppEvent } from "./view.js";

/** Prints an event as one line of JSON. */
export function printJson(event: AppEvent): void {
  // JSON lets these stand, but a terminal acts on some, and some readers end a line at others.
  const line = JSON.stringify(event).replace(
    /[\p{Cc}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  process.stdout.write(`${line}\n`);
}
