import { isBinary, splitLines } from "@handrail/worktree-merge";

/** A file in the form in which its lines are compared. Without `bytes` it is known only by its id. */
export interface Content {
  mode: string;
  id: string;
  bytes?: Buffer;
  /** The size of a file that was not read. */
  size?: number;
  /** Its name, in a file that has had several. */
  path?: string;
}

/** Starts the one line that stands for content without lines. */
export const OPAQUE = "\0opaque ";

/** Whether the content can be split between owners. */
export function isText(content: Content | null): content is Content & { bytes: Buffer } {
  return content?.bytes !== undefined && content.mode.startsWith("100") && !isBinary(content.bytes);
}

/** The lines, the last of which is given an ending, so that adding a line after it does not change it. */
export function linesOf(content: Content | null): string[] {
  if (!content) return [];
  if (!isText(content)) return [`${OPAQUE}${content.id}`];
  const lines = splitLines(content.bytes);
  if (endsOpen(content)) lines[lines.length - 1] += endingAfter(lines);
  return lines;
}

/** The bytes of lines that {@link linesOf} gave. */
export function joinLines(lines: string[], isOpen: boolean): Buffer {
  const text = lines.join("");
  const ending = text.endsWith("\r\n") ? endingAfter(lines) : "\n";
  const keepsEnding = !isOpen || lines.at(-1) === ending;
  return Buffer.from(keepsEnding ? text : text.slice(0, -ending.length), "latin1");
}

function endingAfter(lines: string[]): string {
  return lines.at(-2)?.endsWith("\r\n") ? "\r\n" : "\n";
}

/** Whether the last line has no ending. */
export function endsOpen(content: Content | null): boolean {
  return isText(content) && content.bytes.length > 0 && content.bytes.at(-1) !== 0x0a;
}

/** Whether two contents, either of which may be missing, are the same, with the same mode and name. */
export function sameContent(a: Content | null, b: Content | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode && a?.path === b?.path;
}

/** What a file with several names has under one of them. */
export function underName(path: string, content: Content | null): Content | null {
  return (content?.path ?? path) === path ? content : null;
}
