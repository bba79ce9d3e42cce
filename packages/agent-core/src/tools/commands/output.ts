import type { ShellOptions } from "../shell.js";

/** No key is longer. */
const LONGEST_WORD = 4096;

/** Passes a command's output on with its keys hidden. A word that a chunk cuts waits for its rest, or for `end`. */
export function redactingOutput(
  redact: (text: string) => string,
  pass: (text: string) => void,
): { onOutput: NonNullable<ShellOptions["onOutput"]>; end(): void } {
  const held = { stdout: "", stderr: "" };
  return {
    onOutput(chunk, stream) {
      const text = held[stream] + chunk;
      const cut = startOfLastWord(text);
      held[stream] = text.slice(cut);
      if (cut > 0) pass(redact(text.slice(0, cut)));
    },
    end() {
      for (const text of Object.values(held)) if (text) pass(redact(text));
    },
  };
}

/** A row of progress dots is no word. */
function startOfLastWord(text: string): number {
  let start = text.length;
  for (let at = text.length - 1; at >= 0 && /\S/.test(text.charAt(at)); at--) {
    if (text.length - at > LONGEST_WORD) return text.length;
    if (/\w/.test(text.charAt(at))) start = at;
  }
  return start;
}

/** The end of an output, in bounded memory. */
export class OutputTail {
  /** How many characters have been added in all. */
  length = 0;
  #text = "";

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.length += text.length;
    this.#text += text;
    if (this.#text.length > 2 * this.limit) this.#text = this.#text.slice(-this.limit);
  }

  /** What was added after the first `from` characters. It starts with a note if more than `most` were. */
  read({ from = 0, most = this.limit } = {}): string {
    const kept = Math.min(this.length - from, most, this.limit);
    const text = this.#text.slice(this.#text.length - kept).replace(/^[\udc00-\udfff]/, "");
    const leftOut = this.length - from - text.length;
    return leftOut > 0 ? `[${leftOut} earlier characters are left out.]\n${text}` : text;
  }
}
