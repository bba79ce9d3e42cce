import { isExact } from "../model/text.js";

/** Longer texts are not matched, which keeps the cost of a match bounded. */
const MAX_LENGTH = 512;

/** Makes text match only itself. */
export function escapePattern(text: string): string {
  return text.replace(/[\\*?[(]/g, "\\$&");
}

/** Whether a pattern has a wildcard. */
export function hasWildcard(pattern: string): boolean {
  return /[*?(]|\[.*\]/.test(pattern.slice(0, MAX_LENGTH).replace(/\\./g, ""));
}

/** The text that a pattern without wildcards stands for. */
export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/g, "$1");
}

function inBracket(bracket: string, character: string): boolean {
  const negated = /^\[[!^]/.test(bracket);
  const ranges = [...bracket.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return negated !== ranges.some(([, low = "", high = low]) => low <= character && character <= high);
}

function accepts(token: string, character: string): boolean {
  if (token.length === 1) return token === "?" || token === character;
  return token.startsWith("\\") ? token.charAt(1) === character : inBracket(token, character);
}

/** Whether a shell pattern matches all of `text`; undefined if that cannot be told. */
export function matches(pattern: string, text: string): boolean | undefined {
  if (pattern === "*") return true;
  if (!isExact(pattern + text) || pattern.length > MAX_LENGTH || text.length > MAX_LENGTH) return undefined;
  const tokens: string[] = pattern.match(/\\.|\[[!^]?.[^\]]*\]|./gs) ?? [];
  // Extended globs and character classes.
  if (tokens.includes("(") || pattern.includes("[:")) return undefined;
  // A regular expression would backtrack exponentially. Retrying only from the last star is enough.
  let next = 0;
  let star: { next: number; at: number } | undefined;
  for (let at = 0; at < text.length; ) {
    const token = tokens[next++];
    if (token === "*") star = { next, at };
    else if (token !== undefined && accepts(token, text.charAt(at))) at++;
    else if (star) [next, at] = [star.next, ++star.at];
    else return false;
  }
  return tokens.slice(next).every((token) => token === "*");
}
