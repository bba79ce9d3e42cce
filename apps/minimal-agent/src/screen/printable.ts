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
