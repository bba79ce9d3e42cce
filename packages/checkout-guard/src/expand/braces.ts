import { UNKNOWN } from "../model/text.js";
import { parseWords, type Syntax } from "../shell/parse.js";

const MAX_WORDS = 64;
const MAX_LENGTH = 4096;

/** The numbers of a short, rising `{1..3}`. Any other range is unknown. */
function rangeOf(braces: string): string[] {
  const [first = 0, last = -1] = /^\{(0|[1-9]\d*)\.\.([1-9]\d*)\}$/.exec(braces)?.slice(1).map(Number) ?? [];
  const length = last - first + 1;
  return length > 0 && length <= MAX_WORDS
    ? Array.from({ length }, (_, index) => `${first + index}`)
    : [UNKNOWN];
}

/** The alternatives of `{a,b}`, as shell text. The parser marks the braces but does not split them. */
function alternativesOf(braces: string): string[] {
  const alternatives = [""];
  let depth = 0;
  for (const [token] of braces.slice(1, -1).matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === "{") depth++;
    if (token === "}") depth--;
    alternatives.push(token === "," && depth === 0 ? "" : alternatives.pop() + token);
  }
  return alternatives.length > 1 ? alternatives : rangeOf(braces);
}

/** The words that a word's braces stand for. Too many become one unknown word. */
export function expandBraces(word: Syntax.Word): Syntax.Word[] {
  const words: Syntax.Word[] = [];
  const pending = [word];
  let expansions = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const texts = next.parts?.map(({ text }) => text) ?? [];
    const index = next.parts?.findIndex(({ type }) => type === "BraceExpansion") ?? -1;
    if (index < 0) {
      words.push(next);
      continue;
    }
    if (++expansions > MAX_WORDS || next.text.length > MAX_LENGTH) return parseWords(UNKNOWN);
    const variants = alternativesOf(texts[index] ?? "").map((each) => texts.with(index, each).join(""));
    pending.push(...parseWords(variants.join(" ")).reverse());
  }
  return words;
}
