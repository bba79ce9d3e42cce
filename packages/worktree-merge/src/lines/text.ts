/** Git looks no further than this for a NUL. */
const SNIFFED_BYTES = 8000;

/** Whether git would take the content for binary. */
export function isBinary(content: Buffer): boolean {
  return content.subarray(0, SNIFFED_BYTES).includes(0);
}

/** The lines with their endings, one character a byte. `Buffer.from(lines.join(""), "latin1")` is the content. */
export function splitLines(content: Buffer): string[] {
  return content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Blank lines and lone brackets are alike by chance. */
export function hasText(line: string): boolean {
  return /[\w\x80-\xff]/.test(line);
}
