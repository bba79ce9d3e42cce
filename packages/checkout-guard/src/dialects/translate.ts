// PowerShell and cmd, turned into the bash that the walk follows. It covers chains of plain commands; whatever else
// there is becomes an unknown word or program, so that the commands inside it are still seen.
import { UNKNOWN } from "../model/text.js";

/** One word of a command. */
export interface Word {
  /** Its text, with {@link UNKNOWN} for each variable and substitution. */
  text: string;
  /** The same word in bash. */
  bash: string;
}

/** What sets one of the two languages apart. */
export interface Dialect {
  /** Matches, sticky, what ends a command. Its match is looked up in `operators`. */
  separator: RegExp;
  operators: Record<string, string>;
  /** Each matches, sticky, one piece of a word, and gives that piece. */
  pieces: [pattern: RegExp, read: (match: RegExpExecArray) => Word][];
  /** Whether `(…)` gives a value, rather than only grouping commands. */
  groupsAreValues: boolean;
  /** One command in bash. */
  command(words: Word[]): string;
}

const MAX_DEPTH = 32;
const REDIRECT = /([\d*]?)(>>?|<)(&\d)?/y;

/** Plain text. It is always quoted, since `if` and its like mean something else to bash. */
export function literal(text: string): Word {
  return { text, bash: `'${text.replaceAll("'", "'\\''")}'` };
}

/** The value of a variable. `fallback` is for one that is not set. */
export function variable(name: string, fallback = ""): Word {
  return { text: UNKNOWN, bash: `"\${${name}-${fallback}}"` };
}

/** Pieces as one word. */
export function joined(pieces: readonly Word[]): Word {
  return {
    text: pieces.map(({ text }) => text).join(""),
    bash: pieces.map(({ bash }) => bash).join("") || "''",
  };
}

/** Words as a command line of bash. */
export function line(words: readonly Word[]): string {
  return words.map(({ bash }) => bash).join(" ");
}

/** Reads one text from start to end. */
class Translation {
  #at = 0;

  constructor(
    readonly text: string,
    readonly dialect: Dialect,
  ) {}

  /** The commands up to the bracket that closes a group. */
  list(depth: number): string {
    if (depth > MAX_DEPTH) throw new RangeError("It is nested too deeply.");
    let bash = "";
    let operator = "";
    while (this.#at < this.text.length && !(this.#take(/[)}]/y) && depth > 0)) {
      const command = this.#command(depth);
      if (command !== "") bash += `${operator}${command}`;
      const separator = this.#take(this.dialect.separator)?.[0] ?? "";
      if (command !== "") operator = this.dialect.operators[separator] ?? "\n";
    }
    return bash || ":";
  }

  #command(depth: number): string {
    const words: Word[] = [];
    const tail: string[] = [];
    let blocks = "";
    for (this.#take(/[ \t]*/y); !this.#isAtEnd(); this.#take(/[ \t]*/y)) {
      const redirect = this.#take(REDIRECT);
      if (redirect) tail.push(this.#redirect(redirect, depth));
      // Whether a block runs depends on a condition that we do not work out.
      else if (this.#take(this.dialect.groupsAreValues ? /\{/y : /\(/y))
        blocks += `\nif ${UNKNOWN}; then ${this.list(depth + 1)}\nfi`;
      else words.push(this.#word(depth));
    }
    const command = [words.length > 0 ? this.dialect.command(words) : "", ...tail].join(" ").trim();
    return blocks === "" ? command : `{ ${command}${blocks}\n}`;
  }

  #redirect([, stream, operator, copy]: RegExpExecArray, depth: number): string {
    if (copy) return "";
    this.#take(/[ \t]*/y);
    const target = this.#word(depth);
    const isVoid = /^nul$/i.test(target.text) || target.bash === "''";
    return `${stream === "*" ? "&" : stream}${operator} ${isVoid ? "/dev/null" : target.bash}`;
  }

  #word(depth: number): Word {
    const pieces: Word[] = [];
    while (!this.#isAtEnd() && !(pieces.length > 0 && this.#sees(/[\s<>{]/y))) {
      if (this.dialect.groupsAreValues && this.#take(/[$@]?\(/y)) {
        pieces.push({ text: UNKNOWN, bash: `"$( ${this.list(depth + 1)}\n)"` });
      } else {
        pieces.push(this.#piece());
      }
    }
    return joined(pieces);
  }

  #piece(): Word {
    for (const [pattern, read] of this.dialect.pieces) {
      const match = this.#take(pattern);
      if (match) return read(match);
    }
    return literal(this.text.charAt(this.#at++));
  }

  #isAtEnd(): boolean {
    return this.#at >= this.text.length || this.#sees(/[)}]/y) || this.#sees(this.dialect.separator);
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.text);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}

/** A text in a dialect, as bash. Throws a `RangeError` if it is nested past the limit. */
export function translate(text: string, dialect: Dialect): string {
  return new Translation(text.replace(/\r\n?/g, "\n"), dialect).list(0);
}
