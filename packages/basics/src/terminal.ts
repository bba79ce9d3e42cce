/** The control characters but tab and line feed, and every mark that reorders text. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/**
 * Text that a terminal or a chat shows and does not obey. `show` spells each character that could act or hide
 * something, given its code; by default as `\u001b`.
 */
export function inert(text: string, show: (code: number) => string = asEscape): string {
  return text.replace(UNSAFE, (character) => show(character.charCodeAt(0)));
}

function asEscape(code: number): string {
  return `\\u${code.toString(16).padStart(4, "0")}`;
}
