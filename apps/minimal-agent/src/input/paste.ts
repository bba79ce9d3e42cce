const START = "\x1b[200~";
const END = "\x1b[201~";
/** A terminal without the marks sends a paste as several lines in one piece, as no typist could. A last Enter sends it. */
const UNMARKED = /^([^/\p{Cc}][^\p{Cc}]*[\r\n]+[\t\P{Cc}][\t\r\n\P{Cc}]*?)([\r\n]?)$/u;
const LONGEST_INLINE = 500;

/** Turns the terminal's marks around a paste on and off. */
export const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

/** Stands a short label in for each paste of several lines, so that the line editor takes it as one piece. */
export class Pastes {
  readonly #texts = new Map<string, string>();
  #unfinished = "";

  /** Takes what the terminal sent, and gives the keys for the line editor. */
  collapse(chunk: string): string {
    let input = this.#unfinished + chunk;
    const unmarked = UNMARKED.exec(input);
    if (unmarked) return this.label(unmarked[1] ?? "") + unmarked[2];

    let keys = "";
    for (let start = input.indexOf(START); start >= 0; start = input.indexOf(START)) {
      const end = input.indexOf(END, start);
      if (end < 0) break;
      keys += input.slice(0, start) + this.label(input.slice(start + START.length, end));
      input = input.slice(end + END.length);
    }
    const open = input.includes(START) ? input.indexOf(START) : startOfCutMark(input);
    this.#unfinished = input.slice(open);
    return keys + input.slice(0, open);
  }

  /** Puts the pasted text back into a finished line. */
  expand(line: string): string {
    return line.replace(/\[paste \d+: \d+ lines?\]/g, (label) => this.#texts.get(label) ?? label);
  }

  /** The text itself if the editor can take it, or else a label for it. */
  label(pasted: string): string {
    if (pasted.length < LONGEST_INLINE && !/\p{Cc}/u.test(pasted)) return pasted;
    const text = pasted.replace(/\r\n?/g, "\n");
    const lines = text.trimEnd().split("\n").length;
    const label = `[paste ${this.#texts.size + 1}: ${lines} ${lines === 1 ? "line" : "lines"}]`;
    this.#texts.set(label, text);
    return label;
  }
}

/** A chunk can end in the middle of the opening mark. */
function startOfCutMark(input: string): number {
  const at = input.lastIndexOf("\x1b");
  return at >= 0 && START.startsWith(input.slice(at)) ? at : input.length;
}
