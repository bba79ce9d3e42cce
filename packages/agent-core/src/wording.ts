export { messageOf } from "@handrail/basics";

/** "1 line", "2 lines". */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** `text`, or its first `length` characters and an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `text` as one short line. */
export function oneLine(text: string): string {
  return shorten(text.slice(0, 1000).replace(/\s+/g, " ").trim(), 200);
}

/** A list of paths that stays short, however many there are. */
export function pathList(paths: string[]): string {
  const shown = paths.slice(0, 50).join(", ");
  return paths.length > 50 ? `${shown} and ${paths.length - 50} more` : shown;
}

/** Of a message for the model, the part that says what happened, without the advice. */
export function firstSentence(text: string): string {
  return text.split(/(?<=\.) |\n/, 1)[0] ?? text;
}
