import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import type { Span, Style } from "./spans.js";

/** The parser takes quadratic time on some texts, and /stop must get through meanwhile. */
const MAX_PARSED_LENGTH = 50_000;
const MAX_ADDRESS_LENGTH = 1000;
/** Emphasis by the rules, but meant as it is written: `__init__.py`, `src/__tests__`. */
const CODE_NOT_EMPHASIS = /^__\w+__$/;

/** Where a token lies: inside which styles, and how deep in lists. */
interface Position {
  styles: readonly Style[];
  indent: string;
}

/** Leaves a line such as `[1]: notes` as text. As a link's definition it would vanish. */
class NoDefinitions extends Tokenizer {
  override def(): undefined {}
}

/** Parses Markdown into what Telegram can show. Raw HTML stays text, and so does a text that cannot be parsed. */
export function parseMarkdown(markdown: string): Span[] {
  try {
    const lexer = new Lexer({ gfm: true, tokenizer: new NoDefinitions() });
    if (markdown.length <= MAX_PARSED_LENGTH) return blocks(lexer.lex(markdown), { styles: [], indent: "" });
  } catch {
    // Thousands of nested quotes overflow the parser's stack. The text is still worth sending.
  }
  return [{ text: markdown, styles: [] }];
}

function blocks(tokens: Token[], at: Position, gap = "\n\n"): Span[] {
  const parts = tokens.filter(({ type }) => type !== "space").map((token) => render(token, at));
  return join(parts, { text: gap, styles: at.styles });
}

function render(anyToken: Token, at: Position): Span[] {
  const token = anyToken as MarkedToken;
  const text = (value: string): Span[] => [{ text: value, styles: at.styles }];
  if (token.type === "strong" && CODE_NOT_EMPHASIS.test(token.raw)) return text(token.raw);
  switch (token.type) {
    case "paragraph":
      return inline(token.tokens, at);
    case "text":
      return token.tokens ? inline(token.tokens, at) : text(token.raw);
    case "escape":
      return text(token.text);
    case "br":
      return text("\n");
    case "heading":
    case "strong":
      return inline(token.tokens, within(at, { kind: "b" }));
    case "em":
      return inline(token.tokens, within(at, { kind: "i" }));
    case "del":
      // A single tilde is far more often a home folder or "about".
      if (!token.raw.startsWith("~~")) return [...text("~"), ...inline(token.tokens, at), ...text("~")];
      return inline(token.tokens, within(at, { kind: "s" }));
    case "blockquote":
      return blocks(token.tokens, within(at, { kind: "blockquote" }));
    case "codespan":
      return code(token.text, at, { kind: "code" });
    case "code":
      return codeBlock(token, at);
    case "table":
      return code(token.raw.trimEnd(), at, { kind: "pre" });
    case "link":
      return link(token, at);
    case "list":
      return list(token, at);
    default:
      return text(token.raw.replace(/\n+$/, ""));
  }
}

function inline(tokens: Token[], at: Position): Span[] {
  return tokens.flatMap((token) => render(token, at));
}

/** Telegram cannot nest a style in itself. */
function within(at: Position, style: Style): Position {
  return at.styles.some(({ kind }) => kind === style.kind) ? at : { ...at, styles: [...at.styles, style] };
}

/** Code may lie in a quote and in nothing else. In a link, the link wins. */
function code(text: string, { styles }: Position, style: Style): Span[] {
  if (styles.some(({ kind }) => kind === "a")) return [{ text, styles }];
  return [{ text, styles: [...styles.filter(({ kind }) => kind === "blockquote"), style] }];
}

/** Words after the fence that are not just a language, such as a file's name, become the block's first line. */
function codeBlock({ text, lang = "" }: Tokens.Code, at: Position): Span[] {
  if (/^[\w+#-]{1,32}$/.test(lang)) return code(text, at, { kind: "pre", detail: lang });
  return code(lang ? `${lang}\n${text}` : text, at, { kind: "pre" });
}

function link({ href, title, tokens, raw, text }: Tokens.Link, at: Position): Span[] {
  const opens = /^https?:\/\//i.test(href) && href.length <= MAX_ADDRESS_LENGTH;
  // Clients link a bare address by themselves. A path or another scheme would be dropped, so it stays as written.
  if (!opens || title || !raw.startsWith("[") || text.trim() === "")
    return [{ text: raw, styles: at.styles }];
  return inline(tokens, within(at, { kind: "a", detail: href }));
}

function list({ items, ordered }: Tokens.List, at: Position): Span[] {
  const { styles, indent } = at;
  const rows = items.map(({ raw, task, checked, tokens }) => {
    const bullet = ordered ? /\d+[.)]/.exec(raw)?.[0] : "•";
    const box = checked ? "☑ " : "☐ ";
    const marker = { text: `${indent}${bullet} ${task ? box : ""}`, styles };
    return [marker, ...blocks(tokens, { styles, indent: `${indent}   ` }, "\n")];
  });
  return join(rows, { text: "\n", styles });
}

function join(parts: Span[][], separator: Span): Span[] {
  return parts.flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}
