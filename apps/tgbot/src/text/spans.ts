/** One of Telegram's entities, as the HTML around its text. */
export interface Style {
  kind: "b" | "i" | "s" | "a" | "code" | "pre" | "blockquote";
  /** A link's address, or a code block's language. */
  detail?: string;
}

/** A stretch of text and the styles that it lies in, outermost first. Neighbours share a style by identity. */
export interface Span {
  text: string;
  styles: readonly Style[];
}

/** Renders spans as Telegram HTML, with all text escaped and every tag closed. */
export function toHtml(spans: readonly Span[]): string {
  let html = "";
  let open: readonly Style[] = [];
  for (const { text, styles } of [...spans, { text: "", styles: [] }]) {
    let shared = 0;
    while (shared < open.length && open[shared] === styles[shared]) shared++;
    for (const style of open.slice(shared).reverse()) html += tagsOf(style).end;
    for (const style of styles.slice(shared)) html += tagsOf(style).start;
    html += escapeHtml(text);
    open = styles;
  }
  return html;
}

/** Renders spans without markup. A link's address follows its text, so that it is not lost. */
export function toPlain(spans: readonly Span[]): string {
  const linkOf = (span?: Span): Style | undefined => span?.styles.find(({ kind }) => kind === "a");
  const parts = spans.map((span, index) => {
    const link = linkOf(span);
    return link && link !== linkOf(spans[index + 1]) ? `${span.text} (${link.detail})` : span.text;
  });
  return parts.join("");
}

/** The HTML that starts and ends a style. */
export function tagsOf({ kind, detail }: Style): { start: string; end: string } {
  if (detail === undefined) return { start: `<${kind}>`, end: `</${kind}>` };
  const value = escapeHtml(detail).replaceAll('"', "&quot;");
  if (kind === "a") return { start: `<a href="${value}">`, end: "</a>" };
  return { start: `<pre><code class="language-${value}">`, end: "</code></pre>" };
}

function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
