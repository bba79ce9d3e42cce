import { inert } from "@handrail/basics";

const MAX_LISTED = 10;
const MAX_LENGTH = 200;

/** Somebody's text as a part of a message: on one line, short, and with nothing that a terminal would obey. */
export function shown(text: string): string {
  const line = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  return inert(line.replaceAll("\n", "\\n"));
}

/** Such as "a.txt, b.txt and 3 more". */
export function listed(paths: readonly string[]): string {
  const names = paths.slice(0, MAX_LISTED).map(shown).join(", ");
  return paths.length > MAX_LISTED ? `${names} and ${paths.length - MAX_LISTED} more` : names;
}
