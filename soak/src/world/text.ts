/** The files that the person and the agents all edit. */
export const SHARED_FILES = ["one.js", "two words.js", "deep/three.js"];
/** The person's own file, which is never committed. */
export const NOTES = "notes.js";
export const ANCHORS = ["// anchor a", "// anchor b", "// anchor c", "// anchor d"] as const;

/** What follows a statement's tag, as different formatters would have it. */
export const LAYOUTS = ['("x");', "('x')", '( "x" );', '(\n  "x",\n);'] as const;
/** Matches any of them, in JavaScript and in `sed -E`. */
export const ANY_LAYOUT = String.raw`\(\s*["']x["'],?\s*\);?`;

const STATEMENT = new RegExp(String.raw`^(?:// anchor \w|[A-Z]+_\d+_${ANY_LAYOUT})\n`, "gm");

export type TagKind = "PERSON" | "AGENT" | "RUN" | "TASK" | "PROMPT" | "CALL";

export function tagsIn(text: string, kind: TagKind): string[] {
  return text.match(new RegExp(`${kind}_\\d+_`, "g")) ?? [];
}

/** The line that is written for a tag. */
export function statement(tag: string): string {
  return `${tag}${LAYOUTS[0]}`;
}

/** A text's whole statements, each with its line break. */
export function statementsIn(text: string): string[] {
  return text.match(STATEMENT) ?? [];
}

/** What is left of a text without its whole statements: nothing, unless a merge has torn one. */
export function scrapsIn(text: string): string {
  return text.replace(STATEMENT, "");
}

export function laidOut(text: string, layout: string): string {
  return text.replace(new RegExp(ANY_LAYOUT, "g"), layout);
}

/** A shell command that names `file`, and writes the tag's line below an anchor. */
export function insertCommand(tag: string, anchor: string, file: string): string {
  return `sed -i '\\,^${anchor}$,a ${statement(tag)}' '${file}'`;
}
