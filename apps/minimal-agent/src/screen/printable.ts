// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it must find.
const COLOUR = /\x1b\[[\d;:]*m/g;

/** The control characters but tab and line feed, and the marks that reorder text. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Shows each control character as a symbol, so that it neither acts on the terminal nor hides anything. */
export function visible(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

/** As {@link visible}, without what is only noise: colours, and the CR of a CRLF. */
export function printable(text: string): string {
  return visible(text.replace(COLOUR, "").replace(/\r$/gm, ""));
}
