import { parseTelegramHtml } from "@handrail/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Part, type Piece, plainTexts, toPieces } from "../../src/text/pieces.js";

const piecesOf = (part: Part): Piece[] =>
  toPieces([part], (text) => text.replaceAll("s_e_c_r_e_t", "[redacted]"));
const shown = (part: Part): string[] => piecesOf(part).map(({ html }) => parseTelegramHtml(html));

test.each([
  ["**bold** _it_ ~~gone~~", "<b>bold</b> <i>it</i> <s>gone</s>"],
  ["a < b && c > d &amp; <b>x</b>", "a &lt; b &amp;&amp; c &gt; d &amp;amp; &lt;b&gt;x&lt;/b&gt;"],
  ["<script>\nalert(1)\n</script>", "&lt;script&gt;\nalert(1)\n&lt;/script&gt;"],
  ["snake_case_name in ~/a~b", "snake_case_name in ~/a~b"],
  ["__init__.py in src/__tests__/, __two words__", "__init__.py in src/__tests__/, <b>two words</b>"],
  ["# Title with **bold**", "<b>Title with bold</b>"],
  ["**see `a<b`**", "<b>see </b><code>a&lt;b</code>"],
  ["```ts\nif (a < b) {", '<pre><code class="language-ts">if (a &lt; b) {</code></pre>'],
  ['```"><i>\nx\n```', '<pre>"&gt;&lt;i&gt;\nx</pre>'],
  ["[TODO]: later", "[TODO]: later"],
  ["> a\n> > b", "<blockquote>a\n\nb</blockquote>"],
  ["3. a\n   - b\n7. c", "3. a\n   • b\n7. c"],
  ["- [x] a\n- [ ] b", "• ☑ a\n• ☐ b"],
  ["| a |\n|---|\n| 1 |", "<pre>| a |\n|---|\n| 1 |</pre>"],
  [
    '[`x`](https://example.invalid/?a=1&b="2")',
    '<a href="https://example.invalid/?a=1&amp;b=&quot;2&quot;">x</a>',
  ],
  ["[x](src/a.ts) [y](tg://user?id=1)", "[x](src/a.ts) [y](tg://user?id=1)"],
  ["half \ud83d a pair, s_e_c_r_e_t", "half \uFFFD a pair, [redacted]"],
])("renders %j", (markdown, html) => {
  expect(piecesOf({ markdown }).map((piece) => piece.html)).toEqual([html]);
});

test("a plain string is never taken for markup", () => {
  expect(shown("**a** <b> `c`")).toEqual(["**a** <b> `c`"]);
});

test("a cut never falls inside a character", () => {
  const family = "👨‍👩‍👧‍👦";
  const texts = shown(`a${family.repeat(900)}`);
  expect(texts.map((text) => text.replaceAll(family, ""))).toEqual(["a", "", ""]);
});

test("many entities and long links are spread over messages, and the plain form keeps the addresses", () => {
  const address = `https://example.invalid/${"x".repeat(500)}`;
  const markdown = `${"`a` ".repeat(300)}${`[b](${address}) `.repeat(40)}`;
  expect(shown({ markdown }).join("")).toBe(`${"a ".repeat(300)}${"b ".repeat(40)}`);
  const plain = piecesOf({ markdown }).flatMap(plainTexts);
  expect(plain.join("").split(address)).toHaveLength(41);
  expect(Math.max(...plain.map(({ length }) => length))).toBeLessThanOrEqual(4096);
});

test("nesting that overflows the parser is sent as it is", () => {
  const markdown = `${">".repeat(20_000)} deep`;
  expect(shown({ markdown }).join("")).toBe(markdown);
});

test("any Markdown gives messages that Telegram takes, with every word in order", () => {
  const marks = [
    "**",
    "*",
    "_",
    "~~",
    "`",
    "\n```\n",
    "\n> ",
    "\n- ",
    "\n# ",
    "<b>",
    "&",
    "\n\n",
    " ",
    "[",
    "]",
  ];
  const atom = fc.constantFrom(...marks, "](https://a.invalid)", "é", "😀", "ж".repeat(700));
  const words = (text: string): string => text.replace(/[^é😀ж]/gu, "");
  const property = fc.property(fc.array(atom, { maxLength: 200, size: "max" }), (atoms) => {
    const markdown = atoms.join("");
    const texts = shown({ markdown });
    for (const text of texts) expect(text.trim() !== "" && text.length <= 4096).toBe(true);
    expect(words(texts.join(""))).toBe(words(markdown));
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});
