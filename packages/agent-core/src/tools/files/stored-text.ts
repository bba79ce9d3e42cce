import { decodeText } from "@handrail/basics/text";
import { type Encoding, encodingOf } from "./encoding.js";
import { describeNearest } from "./nearest.js";
import { type Replacement, replaceText, withLf } from "./replace.js";

const UNDECODED = "\ufffd";

/** A text file that is about to change. The model speaks of its decoded text, and the change is made to its bytes. */
export class StoredText {
  readonly text: string;
  readonly #path: string;
  readonly #encoding: Encoding;
  readonly #units: string;

  constructor(path: string, bytes: Buffer) {
    this.#path = path;
    this.#encoding = encodingOf(bytes);
    if (this.#encoding.name === "UTF-16" && bytes.length % 2 === 1)
      throw new Error(`${path} is marked as UTF-16 but ends in half a character. Use a command.`);
    this.#units = this.#encoding.toUnits(bytes).slice(this.#encoding.mark.length);
    this.text = decodeText(bytes);
  }

  /** The bytes after one exact replacement. */
  replace({ from, to, all }: Pick<Replacement, "from" | "to" | "all">): Buffer {
    const { unitsOf } = this.#encoding;
    const change = { path: this.#path, from: unitsOf(from), to: unitsOf(to), all };
    const units = replaceText(this.#units, change);
    return units === undefined ? this.#explainNoMatch(withLf(from)) : this.#toBytes(units);
  }

  /** The bytes of a file that holds `content`. A line that did not decode keeps its bytes if `content` repeats it. */
  rewrite(content: string): Buffer {
    const crlf = this.text.includes("\r\n") && !/(?<!\r)\n/.test(this.text);
    const unmarked = this.#encoding.mark ? content.replace(/^\ufeff/, "") : content;
    const text = crlf ? unmarked.replace(/\r?\n/g, "\r\n") : unmarked;
    const undecoded = this.#undecodedLines();
    if (undecoded.length === 0) return this.#toBytes(this.#encoding.unitsOf(text));

    const stored = new Map<string, UndecodedLine[]>();
    for (const line of undecoded) {
      const alike = stored.get(line.text);
      if (alike) alike.push(line);
      else stored.set(line.text, [line]);
    }
    const pieces = text.split(/(\r?\n)/);
    const repeats = new Map<string, number>();
    for (const piece of pieces) repeats.set(piece, (repeats.get(piece) ?? 0) + 1);
    for (const [shown, lines] of stored) {
      // Lines that differ only in such bytes look the same, so only their order tells them apart.
      const differ = lines.some(({ units }) => units !== lines[0]?.units);
      if (differ && ![0, lines.length].includes(repeats.get(shown) ?? 0)) throw this.#notDecoded(lines);
    }
    const units = pieces.map((piece) => {
      const lines = stored.get(piece) ?? [];
      const same = lines.length > 1 ? lines.shift() : lines[0];
      if (same) return same.units;
      if (!piece.includes(UNDECODED) || this.#units.includes(this.#encoding.unitsOf(piece)))
        return this.#encoding.unitsOf(piece);
      const changed = undecoded.filter((line) => !repeats.has(line.text));
      throw this.#notDecoded(changed.length > 0 ? changed : undecoded);
    });
    return this.#toBytes(units.join(""));
  }

  #explainNoMatch(from: string): never {
    const text = withLf(this.text);
    // The model may have copied the stand-in for such bytes, or guessed the letters that they mean.
    const [blurred = "", wanted = ""] = [text, from].map((each) => each.replace(/\P{ASCII}+/gu, UNDECODED));
    const at = wanted.includes(UNDECODED) ? blurred.indexOf(wanted) : -1;
    const first = blurred.slice(0, at).split("\n").length;
    const end = first + wanted.split("\n").length;
    const lines = this.#undecodedLines().filter(({ number }) => number >= first && number < end);
    if (at >= 0 && lines.length > 0) throw this.#notDecoded(lines);
    throw new Error(`old_string is not in ${this.#path}. ${describeNearest(text, from)}`);
  }

  #undecodedLines(): UndecodedLine[] {
    if (!this.text.includes(UNDECODED)) return [];
    const stored = this.#units.split(/\r?\n/);
    return this.text.split(/\r?\n/).flatMap((text, index) => {
      const units = stored[index] ?? "";
      return units === this.#encoding.unitsOf(text) ? [] : [{ number: index + 1, text, units }];
    });
  }

  #notDecoded([line]: UndecodedLine[]): Error {
    return new Error(
      `${this.#path} is not ${this.#encoding.name}: line ${line?.number} has bytes that do not decode, and this change depends on them. Nothing was written. You see them as ${UNDECODED}. Use edit_file on the text around them, or a command.`,
    );
  }

  #toBytes(units: string): Buffer {
    return this.#encoding.toBytes(this.#encoding.mark + units);
  }
}

interface UndecodedLine {
  number: number;
  text: string;
  units: string;
}
