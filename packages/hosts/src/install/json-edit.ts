import { createScanner, type Node } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbours of an edit and drops comments beside a removed value.

/** Adds a last item to an array, or with `key` a last property to an object, in the style of the text around it. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const end = text.slice(0, close).trimEnd().length;
  const newline = ["\r\n", "\n", "\r"].find((each) => text.includes(each)) ?? "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const multiline = startsLine(text, close);
  const inline = !multiline && (last !== undefined || (container.parent && !text.trim().includes(newline)));
  const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + unit;

  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const item = inline
    ? `${last ? " " : ""}${label}${toJson(value, "")}`
    : `\n${label}${toJson(value, unit)}`.replaceAll("\n", newline + indent);
  const tail = (inline || multiline ? "" : newline + outer) + text.slice(end);
  if (!last) return text.slice(0, end) + item + tail;
  const lastEnd = last.offset + last.length;
  if (commaAfter(text, last) !== null) return `${text.slice(0, end)}${item},${tail}`;
  return `${text.slice(0, lastEnd)},${text.slice(lastEnd, end)}${item}${tail}`;
}

/** Takes out an item or a property, with its comma and the blanks before it. The reverse of {@link append}. */
export function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous ? commaAfter(text, previous) : null);
  const end = node.offset + node.length;
  const blanksStart = text.slice(0, node.offset).trimEnd().length;
  // The line break before the node may end a comment, which would otherwise swallow what follows the node.
  const isLastOnLine = /^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(end));
  const start = isLastOnLine || !startsLine(text, node.offset) ? blanksStart : node.offset;
  if (comma === null) return text.slice(0, start) + text.slice(end);
  if (comma < start) return text.slice(0, comma) + text.slice(comma + 1, start) + text.slice(end);
  return text.slice(0, start) + text.slice(end, comma) + text.slice(comma + 1);
}

/** Whether an object or array holds nothing, not even a comment. */
export function isBlank(text: string, container: Node): boolean {
  return text.slice(container.offset + 1, container.offset + container.length - 1).trim() === "";
}

/** The value of a property. Of two with one name, the last counts, as in `JSON.parse`. */
export function property(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : null;
}

function lineBefore(text: string, offset: number): string {
  return text.slice(Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1, offset);
}

function startsLine(text: string, offset: number): boolean {
  return lineBefore(text, offset).trim() === "";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
}

/** JSON in ASCII alone, which is right in whatever encoding the file has. */
function toJson(value: unknown, indent: string): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
