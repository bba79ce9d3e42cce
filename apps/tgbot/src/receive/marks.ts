import type { MessageEntity } from "grammy/types";

/** What a person types to get each style. Clients take it out of the text, also from `__init__.py`. */
export const MARKS: Partial<Record<string, string>> = {
  bold: "**",
  italic: "__",
  strikethrough: "~~",
  spoiler: "||",
  code: "`",
};

/** A message's text as it was typed: with the marks of its styles, and the address behind a link's words. */
export function withMarks(text: string, entities: MessageEntity[] = []): string {
  const opening = new Map<number, string>();
  const closing = new Map<number, string>();
  const open = (at: number, mark: string): unknown => opening.set(at, (opening.get(at) ?? "") + mark);

  for (const entity of joined(entities).sort((a, b) => a.offset - b.offset || b.length - a.length)) {
    const { type, offset, length } = entity;
    const [before, after] = marksOf(entity);
    open(offset, before);
    closing.set(offset + length, after + (closing.get(offset + length) ?? ""));
    if (!type.endsWith("blockquote")) continue;
    for (const { index } of text.slice(offset, offset + length - 1).matchAll(/\n/g))
      opening.set(offset + index + 1, `> ${opening.get(offset + index + 1) ?? ""}`);
  }
  // Offsets count UTF-16 units, as `split` does.
  return [...text.split(""), ""]
    .map((unit, at) => (closing.get(at) ?? "") + (opening.get(at) ?? "") + unit)
    .join("");
}

function marksOf(entity: MessageEntity): [before: string, after: string] {
  if (entity.type === "pre") return [`\`\`\`${entity.language ?? ""}\n`, "\n```"];
  if (entity.type === "text_link") return ["", ` (${entity.url})`];
  if (entity.type.endsWith("blockquote")) return ["> ", ""];
  return [MARKS[entity.type] ?? "", MARKS[entity.type] ?? ""];
}

/** Telegram cuts a style in pieces where it meets another entity. */
function joined(entities: MessageEntity[]): MessageEntity[] {
  const whole: MessageEntity[] = [];
  for (const entity of entities.toSorted((a, b) => a.offset - b.offset)) {
    const earlier = whole.findLast(({ type }) => type === entity.type && MARKS[type]);
    if (earlier && earlier.offset + earlier.length === entity.offset) earlier.length += entity.length;
    else whole.push({ ...entity });
  }
  return whole;
}
