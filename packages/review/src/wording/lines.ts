import { showPath } from "./text.js";

/** How a terminal sets a line off. */
export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** One line of an answer. Its text is not yet safe for a terminal: whoever shows it escapes it. */
export interface Line {
  text: string;
  style?: Style;
}

type Part = string | Line | false | undefined | readonly (string | Line)[];

const PATCH_STYLES: [RegExp, Style][] = [
  [/^(diff |index |--- |\+\+\+ )/, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

/** Puts lines together, without the parts that do not apply. */
export function lines(...parts: Part[]): Line[] {
  return parts.flat().flatMap((part) => (typeof part === "string" ? { text: part } : part || []));
}

/** A heading with one path a line, or nothing if there are no paths. */
export function listing(heading: string, paths: readonly string[] = []): string[] {
  return paths.length === 0 ? [] : [heading, ...paths.map((path) => `  ${showPath(path)}`)];
}

/** Rows as lines whose cells stand in columns. One very long cell does not push the others out. */
export function columns(rows: readonly string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, { length }] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, length > 48 ? 0 : length);
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .filter((cell) => cell !== "")
      .join("  ")
      .trimEnd(),
  );
}

/** A patch, coloured as git colours it. */
export function patchLines(patch: string): Line[] {
  const texts = patch === "" ? [] : patch.replace(/\r?\n$/, "").split(/\r?\n/);
  return texts.map((text) => ({ text, style: PATCH_STYLES.find(([start]) => start.test(text))?.[1] }));
}

/** Lines for a chat, which cannot be scrolled as a terminal can. The end stays, as it says what to do. */
export function abridged(all: readonly Line[], most = 200): Line[] {
  if (all.length <= most) return [...all];
  const gap: Line = { text: `… ${all.length - most} more lines …`, style: "dim" };
  return [...all.slice(0, most - 20), gap, ...all.slice(-20)];
}

/** Lines as plain text. */
export function textOf(all: readonly Line[]): string {
  return all.map(({ text }) => text).join("\n");
}
