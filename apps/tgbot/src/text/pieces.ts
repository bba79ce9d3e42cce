import { parseMarkdown } from "./markdown.js";
import { type Span, toHtml, toPlain } from "./spans.js";
import { splitSpans } from "./split.js";

/** A paragraph of what the bot says. A string is shown as it is. */
export type Part = string | { markdown: string } | { code: string; language?: string };

/** The text of one message, and what to send instead if Telegram rejects its markup. */
export interface Piece {
  html: string;
  plain: string;
}

/** Turns paragraphs into messages. Secrets go first, since parsing or splitting could break one in two. */
export function toPieces(parts: readonly Part[], redact: (text: string) => string): Piece[] {
  // Telegram refuses a text with half of a surrogate pair.
  const clean = (text: string): string => redact(text).replace(/\p{Cs}/gu, "\uFFFD");
  const paragraphs = parts.map((part) => spansOf(part, clean)).filter((spans) => toPlain(spans) !== "");
  const spans = paragraphs.flatMap((spans, index) => (index > 0 ? [unstyled("\n\n"), ...spans] : spans));
  return splitSpans(spans).map((message) => ({ html: toHtml(message), plain: toPlain(message) }));
}

/** Splits a piece's plain text, which the addresses of its links can make too long. */
export function plainTexts({ plain }: Piece): string[] {
  return splitSpans([unstyled(plain)]).map(toPlain);
}

function spansOf(part: Part, clean: (text: string) => string): Span[] {
  if (typeof part === "string") return [unstyled(clean(part))];
  if ("markdown" in part) return parseMarkdown(clean(part.markdown));
  return [{ text: clean(part.code), styles: [{ kind: "pre", detail: part.language }] }];
}

function unstyled(text: string): Span {
  return { text, styles: [] };
}
