import { type Span, type Style, tagsOf } from "./spans.js";

/** Telegram's limit is 4,096. The rest is room for a line that an edit adds. */
const MAX_LENGTH = 4000;
/** Only 100 entities take effect, and about 9.5 KB of them fail the message. */
const MAX_ENTITIES = 90;
const MAX_TAG_BYTES = 8000;

const graphemes = new Intl.Segmenter();

/** Splits spans into messages that keep Telegram's limits. Nothing is dropped but messages of only white space. */
export function splitSpans(spans: readonly Span[]): Span[][] {
  const messages: Span[][] = [];
  let rest = spans.filter(({ text }) => text !== "");
  while (rest.length > 0) {
    const { text, isAll } = longestStart(rest);
    const [head, tail] = cut(rest, isAll ? text.length : bestBreak(text));
    if (head.some((span) => span.text.trim() !== "")) messages.push(head);
    rest = tail;
  }
  return messages;
}

/** The start of `text`, at most `length` long, with a mark if there was more. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, characterStart(text, length - 1))}…`;
}

/** The text that fits in one message. If length is what ends it, it runs on a little, to show what follows the limit. */
function longestStart(spans: readonly Span[]): { text: string; isAll: boolean } {
  let text = "";
  let entities = 0;
  let tagBytes = 0;
  let open: readonly Style[] = [];
  for (const span of spans) {
    const starting = span.styles.filter((style, depth) => style !== open[depth]);
    entities += starting.length;
    for (const style of starting) tagBytes += Buffer.byteLength(tagsOf(style).start);
    if (text !== "" && (entities > MAX_ENTITIES || tagBytes > MAX_TAG_BYTES)) return { text, isAll: false };
    text += span.text.slice(0, MAX_LENGTH + 2 - text.length);
    if (text.length > MAX_LENGTH) return { text, isAll: false };
    open = span.styles;
  }
  return { text, isAll: true };
}

/** Prefers the end of a paragraph, then of a line, then of a word, as long as the message stays half full. */
function bestBreak(text: string): number {
  const limit = Math.min(text.length, MAX_LENGTH);
  for (const gap of ["\n\n", "\n", " "]) {
    const index = text.lastIndexOf(gap, limit - gap.length);
    if (index > limit / 2) return index + gap.length;
  }
  return characterStart(text, limit);
}

function characterStart(text: string, index: number): number {
  const start = graphemes.segment(text.slice(0, index + 2)).containing(index)?.index ?? index;
  if (start > 0) return start;
  // One letter with thousands of accents has to be cut, though not inside a surrogate pair.
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

function cut(spans: readonly Span[], length: number): [Span[], Span[]] {
  let left = length;
  for (const [index, { text, styles }] of spans.entries()) {
    if (left < text.length) {
      const start = left > 0 ? [{ text: text.slice(0, left), styles }] : [];
      return [
        [...spans.slice(0, index), ...start],
        [{ text: text.slice(left), styles }, ...spans.slice(index + 1)],
      ];
    }
    left -= text.length;
  }
  return [[...spans], []];
}
