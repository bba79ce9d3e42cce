import { stripVTControlCharacters } from "node:util";

/** A program's output without colours, cursor movements or other control characters. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}

/** The start and, at greater length, the end of a text, since that is where tools put their summary. */
export function excerpt(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, Math.floor(length / 3)).replace(/\p{Surrogate}$/u, "");
  const tail = text.slice(-Math.floor((length * 2) / 3)).replace(/^\p{Surrogate}/u, "");
  return `${head}\n[... ${text.length - head.length - tail.length} characters left out ...]\n${tail}`;
}
