import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import type { Edit, FileWrite } from "../events/event.js";

const MAX_BYTES = 16 * 1024 * 1024;

/**
 * What a file held just before the tool wrote it; null if it was absent, undefined if that is not known. Where the
 * host does not say, and the person had time to save during a permission prompt, the tool's edits are taken back.
 */
export async function formerText(write: FileWrite, asked: boolean): Promise<string | null | undefined> {
  if (write.former === null) return null;
  if (write.former === undefined && !(asked && write.edits)) return undefined;
  const current = await readUtf8(write.path);
  // A host's text of a file in another encoding is not what the file held.
  if (current === undefined || write.former?.includes("\ufffd")) return undefined;
  return write.former ?? withoutEdits(current, write.edits ?? []);
}

/** The text before the edits, if each one's result stands in it exactly once. */
function withoutEdits(current: string, edits: Edit[]): string | undefined {
  let text = current;
  for (const edit of edits.toReversed()) {
    const useCrLf = text.includes("\r\n") && !(edit.to.includes("\n") && text.includes(edit.to));
    const [from, to] = [edit.from, edit.to].map((each) => (useCrLf ? each.replace(/\r?\n/g, "\r\n") : each));
    if (!from || !to) return undefined;
    const at = text.indexOf(to);
    if (at === -1 || at !== text.lastIndexOf(to)) return undefined;
    text = text.slice(0, at) + from + text.slice(at + to.length);
  }
  return edits.length > 0 ? text : undefined;
}

async function readUtf8(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
  const bytes = await readFile(path);
  return isUtf8(bytes) ? bytes.toString() : undefined;
}
