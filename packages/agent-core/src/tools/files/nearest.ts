import { shorten } from "../../wording.js";

const MAX_LINES = 30;

/** Shows the part of `text` that is most like `wanted`: the run of lines that shares the most words with it. */
export function describeNearest(text: string, wanted: string): string {
  const lines = text.split("\n");
  const wantedLines = wanted.trim().split("\n").slice(0, MAX_LINES);

  // Each word of the file votes for the line where `wanted` would start, were this its place.
  const places = new Map<string, number[]>();
  for (const [index, line] of wantedLines.entries()) {
    for (const word of wordsOf(line)) places.set(word, [...(places.get(word) ?? []), index]);
  }
  const votes = new Uint32Array(lines.length);
  for (const [number, line] of lines.entries()) {
    for (const word of wordsOf(line)) {
      for (const index of places.get(word) ?? []) {
        if (index <= number) votes[number - index] = (votes[number - index] ?? 0) + word.length;
      }
    }
  }

  const most = votes.reduce((a, b) => Math.max(a, b));
  if (most === 0) return "Nothing in it comes near. Read the file again.";
  const start = votes.indexOf(most);
  const nearest = lines.slice(start, start + wantedLines.length);
  const sameWords = squeeze(nearest) === squeeze(wantedLines);
  const hint = sameWords ? "differs only in white space" : "is this";
  return `The nearest text, at line ${start + 1}, ${hint}:\n${nearest.map((line) => shorten(line, 500)).join("\n")}`;
}

function wordsOf(line: string): Set<string> {
  return new Set(line.toLowerCase().match(/[\p{L}\p{N}]+|\S/gu));
}

function squeeze(lines: string[]): string {
  return lines.join("").replace(/\s+/g, "");
}
