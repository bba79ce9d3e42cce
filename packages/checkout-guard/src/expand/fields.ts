import { escapePattern } from "./patterns.js";

/** One argument in the making. */
interface Field {
  text: string;
  /** The same text with its quoted wildcards escaped. */
  pattern: string;
  /** It has an unquoted wildcard. */
  wild: boolean;
}

/** Gathers the pieces of a word into the arguments that they become. */
export class Fields {
  readonly list: Field[] = [];
  #open: Field | undefined;
  readonly #separators: string;

  /** Unquoted expansions are split at any of `separators`. */
  constructor(separators: string) {
    this.#separators = separators;
  }

  /** Adds text that stays in one piece. Even empty text makes an argument. */
  add(text: string, wild = false): void {
    if (!this.#open) {
      this.#open = { text: "", pattern: "", wild: false };
      this.list.push(this.#open);
    }
    this.#open.text += text;
    this.#open.pattern += wild ? text : escapePattern(text);
    this.#open.wild ||= wild;
  }

  /** Adds the values of an expansion. Each value after the first starts a new argument. */
  addValues(values: readonly string[], quoted: boolean): void {
    for (const [index, value] of values.entries()) {
      if (index > 0) this.#open = undefined;
      if (quoted) this.add(value);
      else this.#addSplit(value);
    }
  }

  #addSplit(value: string): void {
    let start = 0;
    for (let end = 0; end <= value.length; end++) {
      if (end < value.length && !this.#separators.includes(value.charAt(end))) continue;
      const piece = value.slice(start, end);
      if (piece !== "") this.add(piece, /[*?[]/.test(piece));
      if (end < value.length) this.#open = undefined;
      start = end + 1;
    }
  }
}
