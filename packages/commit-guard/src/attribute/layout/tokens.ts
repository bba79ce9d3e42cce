import type { Dialect } from "./dialects.js";

/** A word, a sign or a string, or the part of a string or comment that lies on one line. */
export interface Token {
  text: string;
  line: number;
  kind: "code" | "string" | "comment";
  /** No white space comes before it. */
  isAttached: boolean;
}

/** An apostrophe in a word starts no string, but a prefix such as `rb` does. */
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|(?<![\w\x80-\xff]{3})'(?:[^'\\\n]|\\.)*'`;
const CODE = new RegExp(String.raw`"""|'''|${QUOTED}|\/[/*]|=>|[=!<>]=+|[\w$\x80-\xff]+|[^ \t\r\n]`, "g");
const IN_COMMENT = /[\w\x80-\xff]+|[^ \t\r\n]/g;
const REGULAR_EXPRESSION = /(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const BEFORE_EXPRESSION = /^([(,=:[!&|?{;]|=>|return)$/;

/** Reads lines as far as it takes to tell what lies inside a string or a comment. */
export function tokensOf(texts: readonly string[], dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  /** What ends the string or comment that is open. */
  let closer: string | undefined;
  /** For each open brace, whether it is a `${`. */
  const braces: boolean[] = [];
  let previous = ";";
  for (const [line, text] of texts.entries()) {
    const add = (kind: Token["kind"], part: string, isAttached = false): number =>
      tokens.push({ text: part, line, kind, isAttached });
    for (let at = 0; at < text.length; ) {
      if (closer) {
        const isComment = closer === "*/" || closer === "\n";
        const [end, found] = findCloser(
          text,
          at,
          closer === "`" && dialect.isScript ? ["`", "${"] : [closer],
          !isComment,
        );
        if (isComment) for (const word of text.slice(at, end).match(IN_COMMENT) ?? []) add("comment", word);
        else add("string", text.slice(at, end).replace(/\r\n$/, "\n"));
        if (found) add(isComment ? "comment" : "code", found);
        if (found === "${") braces.push(true);
        if (found) [closer, previous] = [undefined, isComment ? previous : found];
        at = end + (found?.length ?? 0);
        continue;
      }
      CODE.lastIndex = at;
      const token = CODE.exec(text)?.[0];
      if (token === undefined) break;
      const isAttached = at > 0 && CODE.lastIndex - token.length === at;
      at = REGULAR_EXPRESSION.lastIndex = CODE.lastIndex;
      const pattern =
        token === "/" &&
        dialect.isScript &&
        BEFORE_EXPRESSION.test(previous) &&
        REGULAR_EXPRESSION.exec(text)?.[0];
      if (pattern) at += pattern.length;
      if (token === "{") braces.push(false);
      closer = token === "}" && braces.pop() ? "`" : closerOf(token, dialect);
      const isComment = closer === "*/" || closer === "\n";
      add(isComment ? "comment" : "code", pattern ? `/${pattern}` : token, isAttached);
      if (!isComment) previous = token;
    }
  }
  return tokens;
}

function closerOf(token: string, { hasHashComments }: Dialect): string | undefined {
  if (token === "`" || token === '"""' || token === "'''") return token;
  if (hasHashComments) return token === "#" ? "\n" : undefined;
  return token === "//" ? "\n" : token === "/*" ? "*/" : undefined;
}

function findCloser(
  text: string,
  from: number,
  closers: string[],
  hasEscapes: boolean,
): [at: number, closer?: string] {
  for (let at = from; at < text.length; at += hasEscapes && text[at] === "\\" ? 2 : 1) {
    const closer = closers.find((each) => text.startsWith(each, at));
    if (closer) return [at, closer];
  }
  return [text.length];
}
