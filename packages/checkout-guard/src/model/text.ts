// Values are plain strings in which two noncharacters stand for what only running the command would tell. They
// survive concatenation and parsing, so `sh -c "cd $(tool) && git pull"` is still understood.

/** Stands for any text at all. */
export const UNKNOWN = "\uffff";

/** Stands for a process id, a time or a random suffix: text that names no existing file. */
export const FRESH = "\ufffe";

/** Stands for an exit code of which we know only that it is not 0. */
export const FAILURE = `1${FRESH}`;

/** Whether every character of a value is known. */
export function isExact(value: string): boolean {
  return !value.includes(UNKNOWN) && !value.includes(FRESH);
}

/** The value that all candidates share, or else an unknown one. */
export function agreed(candidates: readonly string[]): string {
  const [first = ""] = candidates;
  return candidates.every((candidate) => candidate === first) ? first : UNKNOWN;
}

/** The lines of a text, without their ends. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** Quotes a value as one shell word. */
export function quote(value: string): string {
  return /^[\w@%+:,./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0", "\\": "\\" };

/** Decodes the common backslash escapes of `printf` and `echo -e`. */
export function decodeEscapes(text: string): string {
  return text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? UNKNOWN);
}
