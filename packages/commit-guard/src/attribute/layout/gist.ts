import { type Dialect, dialectOf } from "./dialects.js";
import { type Token, tokensOf } from "./tokens.js";

const END = "\x01";
const [OPENERS, CLOSERS] = [new Set(["(", "[", "{", "${"]), new Set([")", "]", "}"])];
/** Brackets between one of each hold a whole expression, and group nothing. */
const STARTS_EXPRESSION = new Set([
  "return",
  "throw",
  "if",
  "elif",
  "while",
  "=",
  "=>",
  "(",
  "[",
  "{",
  ",",
  ":",
  "?",
]);
const ENDS_EXPRESSION = new Set([";", ",", ":", ...CLOSERS]);

/** Where white space parts words, these do too. */
const PARTS_WORDS = /^[,;|&<>()[\]{}]$/;

const CALLEE = /^(?!(return|yield|in|and|or|not|if|else)$)[\w)\]!>]/;

/** Equal for two texts that may differ in layout alone. It is cheap, and is equal too often. */
export function roughGist(text: string): string {
  return text.replace(/^\s*[-+](?=\s)|[ \t\r\n"',;\\()|*_]/g, "");
}

/**
 * What each line says without its layout: white space, line breaks, the kind of quote, trailing commas, semicolons, and
 * the brackets that come with a line break. Lines are the same but for layout if their gists, joined, are equal.
 */
export function gistsOf(path: string, texts: readonly string[]): string[] {
  const dialect = dialectOf(path);
  if (dialect.kind === "data") return texts.map((text) => text.replace(/\r?\n$/, END));
  if (dialect.kind === "prose")
    return texts.map(
      (text) =>
        text
          .replace(/^(\s*)[*+](?=\s)/, "$1-")
          .replace(/\b_+|_+\b/g, (marks) => "*".repeat(marks.length))
          .match(/[^ \t\r\n]+/g)
          ?.map((word) => word + END)
          .join("") ?? "",
    );
  const tokens = tokensOf(texts, dialect);
  const code = tokens.filter(({ kind }) => kind === "code");
  const layout = findLayoutTokens(code, dialect);
  const gists = texts.map(() => "");
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    const { text, line, kind } = token;
    const startsLine = tokens[index - 1]?.line !== line && kind !== "string";
    if (dialect.isIndented && depth === 0 && startsLine)
      gists[line] = `\n${/^[ \t]*/.exec(texts[line] ?? "")?.[0]}${END}`;
    if (kind === "code") depth = Math.max(0, depth + Number(OPENERS.has(text)) - Number(CLOSERS.has(text)));
    if (layout.has(token)) continue;
    const isParted =
      !token.isAttached || PARTS_WORDS.test(text) || PARTS_WORDS.test(tokens[index - 1]?.text ?? "");
    if (dialect.isSpaced && kind === "code")
      gists[line] += startsLine && !dialect.isIndented ? "\n" : isParted ? " " : "";
    gists[line] +=
      (kind === "code" && !dialect.keepsQuotes ? unquoted(text, tokens[index + 1]?.text) : text) + END;
  }
  return gists;
}

/** Whether two gists say the same. A comma at the end only says whether another item follows. */
export function saySame(a: string, b: string): boolean {
  return a === b || (a !== "" && b !== "" && (a === `${b},${END}` || b === `${a},${END}`));
}

/** The words of a text, whatever its layout. */
export function wordsOf(path: string, texts: readonly string[]): string[] {
  return gistsOf(path, texts).flatMap((gist) => gist.split(END).filter((word) => /[\w\x80-\xff]/.test(word)));
}

function findLayoutTokens(code: Token[], { isScript, isSpaced, wrapsInBrackets }: Dialect): Set<Token> {
  const layout = new Set<Token>();
  const open: { at: number; isList: boolean }[] = [];
  const textAt = (at: number): string => code[at]?.text ?? ";";
  for (const [at, token] of code.entries()) {
    const { text, line } = token;
    const isLeadingBar = isScript && text === "|" && ["=", ":", "("].includes(textAt(at - 1));
    const group = open.at(-1);
    // In `(a,)` the comma makes a tuple, unless the brackets are a call's.
    const makesTuple =
      !isScript && group && !group.isList && textAt(group.at) === "(" && !CALLEE.test(textAt(group.at - 1));
    const isTrailing = text === "," && CLOSERS.has(textAt(at + 1)) && !makesTuple;
    const isEnding = text === ";" && (!isSpaced || code[at + 1]?.line !== line);
    if (isEnding || isLeadingBar || isTrailing) layout.add(token);
    if (text === ",") Object.assign(group ?? {}, { isList: true });
    if (OPENERS.has(text)) open.push({ at, isList: false });
    const pair = CLOSERS.has(text) ? open.pop() : undefined;
    if (!pair || !wrapsInBrackets || text !== ")" || pair.isList || pair.at === at - 1) continue;
    const isParameter = pair.at === at - 2 && textAt(at + 1) === "=>";
    const endsStatement = code[at + 1]?.line !== line && /^[\w$]/.test(textAt(at + 1));
    const isWhole =
      STARTS_EXPRESSION.has(textAt(pair.at - 1)) && (ENDS_EXPRESSION.has(textAt(at + 1)) || endsStatement);
    const isObject = textAt(pair.at - 1) === "=>" && textAt(pair.at + 1) === "{";
    const isMarkup =
      isScript && textAt(pair.at - 1) === "&" && textAt(pair.at + 1) === "<" && textAt(at - 1) === ">";
    if (isParameter || isMarkup || (isWhole && !isObject)) layout.add(code[pair.at] as Token).add(token);
  }
  return layout;
}

function unquoted(token: string, next: string | undefined): string {
  if (token === "'''") return '"""';
  if (token.length < 2 || !/^["']/.test(token)) return token;
  const inner = token.slice(1, -1).replace(/\\(["'])/g, "$1");
  // Formatters add and drop the quotes around a key.
  return next === ":" && /^\w+$/.test(inner) ? inner : `"${inner}"`;
}
