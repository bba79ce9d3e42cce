import { isBinary, splitLines } from "@handrail/worktree-merge";

/** A file in the form that git stores. Without `bytes` it is known only by its id. */
export interface Content {
  mode: string;
  id: string;
  bytes?: Buffer;
  /** The size of a file that was not read. */
  size?: number;
}

/** Starts the one line that stands for content without lines. No line of text holds it first. */
export const OPAQUE = "\0";

/** Whether the content can be split between owners. */
function isText(content: Content): content is Content & { bytes: Buffer } {
  return content.bytes !== undefined && content.mode.startsWith("100") && !isBinary(content.bytes);
}

/** The lines, the last of which is given an ending, so that adding a line after it does not change it. */
export function linesOf(content: Content | null): string[] {
  if (!content) return [];
  if (!isText(content)) return [`${OPAQUE}${content.id}`];
  const lines = splitLines(content.bytes);
  if (endsOpen(content)) lines[lines.length - 1] += lines.at(-2)?.endsWith("\r\n") ? "\r\n" : "\n";
  return lines;
}

/** Whether the last line has no ending. */
export function endsOpen(content: Content | null): boolean {
  return content !== null && isText(content) && content.bytes.length > 0 && content.bytes.at(-1) !== 0x0a;
}

/** Whether two contents, either of which may be missing, are the same, with the same mode. */
export function sameContent(a: Content | null, b: Content | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}
