export { count, oneLine, pathList, shorten } from "@handrail/review";

/** Of a message for the model, the part that says what happened, without the advice. */
export function firstSentence(text: string): string {
  return text.split(/(?<=\.) |\n/, 1)[0] ?? text;
}
