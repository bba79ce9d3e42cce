import { isExact } from "../model/text.js";

const MAX_LENGTH = 128;

/**
 * A pattern of grep, sed or awk as a regular expression. Only simple ones are taken: more than one repetition, or a
 * choice within a group, could make a match backtrack for long.
 */
export function toRegExp(pattern: string, extended: boolean, flags = ""): RegExp | undefined {
  if (!isExact(pattern) || pattern === "" || pattern.length > MAX_LENGTH) return undefined;
  // In a basic pattern, these are operators only with a backslash.
  const source = extended
    ? pattern
    : pattern.replace(/\[\^?\]?[^\]]*\]|\\.|[(){}|+?]/g, (token) => {
        if (token.length === 1) return `\\${token}`;
        return /^\\[(){}|+?]$/.test(token) ? token.charAt(1) : token;
      });
  if (/\[:|\[\^?\]|\\[^\Wsw]|\\[<>`']/.test(source)) return undefined;
  const operators = source.replace(/\\.|\[[^\]]*\]/g, "x");
  if (/[*+?].*[*+?]|\)[*+?]|\(.*\||\{/s.test(operators)) return undefined;
  try {
    return new RegExp(source, flags);
  } catch {
    // The program may still accept it, so its output is unknown.
    return undefined;
  }
}
