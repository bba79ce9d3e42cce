import { stripVTControlCharacters } from "node:util";
import { inert } from "@handrail/basics";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it must find.
const COLOUR = /\x1b\[[\d;:]*m/g;

/** Shows each control character as a symbol, so that it neither acts on the terminal nor hides anything. */
export function visible(text: string): string {
  return inert(text, (code) => (code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd"));
}

/** As {@link visible}, without what is only noise: colours, and the CR of a CRLF. */
export function printable(text: string): string {
  return visible(text.replace(COLOUR, "").replace(/\r$/gm, ""));
}

/** A command's output as a terminal would leave it: with no escape sequence, and each progress bar at its last state. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text)
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n");
}
