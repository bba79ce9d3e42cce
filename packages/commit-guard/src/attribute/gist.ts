/** Files in which the indentation and the end of a line carry meaning, outside brackets. */
const INDENTED =
  /(\.(py[iwx]?|ya?ml|mk|mak|bzl|star|nim|hs|elm|fsx?|coffee|sass|styl|pug|haml|slim|gd)|(^|\/)((GNU)?[Mm]akefile[^/]*|BUILD(\.bazel)?|Snakefile|[Jj]ustfile))$/;
/** Files in which every character is data. */
const TABLES = /\.(csv|tsv|diff|patch)$/;
/** Files in which a backtick starts no string, and punctuation is part of what is said. */
const PROSE = /\.(md|mdx|markdown|txt|rst|adoc|tex)$/;
/** Files in which the two kinds of quote differ in meaning. */
const SHELL = /\.(sh|bash|zsh|fish|ps1|sql)$|(^|\/)Dockerfile$/;

const TOKEN = /"""|'''|"(?:[^"\\\n]|\\.)*"|(?<![\w\x80-\xff]{3})'(?:[^'\\\n]|\\.)*'|\/\/|[\w\x80-\xff]+|\S/g;
const END = "\x01";

/** Whether two texts could differ in layout alone. It is cheap, and says yes too often. */
export function roughGist(text: string): string {
  return text.replace(/[ \t\r\n"',;\\]/g, "");
}

/**
 * What each line says without its layout: white space, line breaks, the kind of quote, trailing commas and semicolons.
 * Lines are the same but for layout if their gists, joined, are equal. What a string holds is never layout.
 */
export function gistsOf(path: string, texts: readonly string[]): string[] {
  if (TABLES.test(path)) return texts.map((text) => text.replace(/\r?\n$/, END));
  if (PROSE.test(path))
    return texts.map((text) =>
      text
        .replace(/^[ \t]+/, "")
        .replace(/[ \t\r\n]+/g, END)
        .replace(/^.$/, ""),
    );
  const [isIndented, keepsQuotes] = [INDENTED.test(path), SHELL.test(path)];
  const gists: string[] = [];
  /** The delimiter of a string that runs over several lines. */
  let open: string | undefined;
  let depth = 0;
  let comma: number | undefined;
  for (const [index, text] of texts.entries()) {
    let gist = isIndented && !open && depth === 0 && text.trim() ? `\n${/^\s*/.exec(text)?.[0]}${END}` : "";
    let isComment = false;
    for (let at = 0; at < text.length; ) {
      if (open) {
        const close = closeOf(text, at, open);
        gist += `${text.slice(at, close ?? text.length).replace(/\r\n$/, "\n")}${END}`;
        at = close === undefined ? text.length : close + open.length;
        if (close !== undefined) open = undefined;
        continue;
      }
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(text)?.[0];
      if (token === undefined) break;
      at = TOKEN.lastIndex;
      if (token === ";") continue;
      if (comma !== undefined && !")]}".includes(token)) {
        if (comma === index) gist += `,${END}`;
        else gists[comma] += `,${END}`;
      }
      comma = token === "," ? index : undefined;
      if (token === ",") continue;
      isComment ||= token === "//" ? !isIndented : token === "#" && (isIndented || keepsQuotes);
      if (!isComment && (token === "`" || token === '"""' || token === "'''")) open = token;
      if (!isComment)
        depth = Math.max(0, depth + Number("([{".includes(token)) - Number(")]}".includes(token)));
      gist += `${keepsQuotes ? token : unquoted(token, text[at])}${END}`;
    }
    // A line that is joined to a comment becomes part of it.
    gists.push(isComment ? `${gist}\n` : gist);
  }
  return gists;
}

function closeOf(text: string, from: number, delimiter: string): number | undefined {
  for (let at = from; at < text.length; at += text[at] === "\\" ? 2 : 1)
    if (text.startsWith(delimiter, at)) return at;
  return undefined;
}

function unquoted(token: string, next: string | undefined): string {
  if (token.length < 2 || !/^["']/.test(token)) return token;
  const inner = token
    .slice(1, -1)
    .replace(/\\(["'])/g, "$1")
    .replace(/^'$/, '"');
  // Formatters add and drop the quotes around a key.
  return next === ":" && /^\w+$/.test(inner) ? inner : `"${inner}"`;
}
