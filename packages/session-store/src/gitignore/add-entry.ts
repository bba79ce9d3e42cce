import { constants } from "node:fs";
import { access, lstat, readFile } from "node:fs/promises";
import { fault, unlessMissing } from "@handrail/basics";
import { withLock, writeFileAtomic } from "@handrail/durable-file";
import { checkText } from "../check-text.js";
import { isUtf16, linesOf } from "./patterns.js";

/**
 * Appends `entry` to a `.gitignore` that lacks this line, creating the file if need be, and says whether it did.
 * Locked and atomic; every existing byte and the mode are kept.
 */
export async function ensureGitignoreEntry(gitignorePath: string, entry: string): Promise<boolean> {
  checkText("gitignorePath", gitignorePath);
  checkText("entry", entry);
  if (/[\r\n\0]/.test(entry)) throw new TypeError(`entry must be one line, not ${JSON.stringify(entry)}.`);
  return addEntry(gitignorePath, entry, (lines) => lines.includes(entry));
}

/** Appends `entry` unless, under the lock, the file's lines show that it is not needed. */
export function addEntry(
  path: string,
  entry: string,
  isCovered: (lines: string[]) => boolean,
): Promise<boolean> {
  return withLock(path, async () => {
    const before = await readGitignore(path);
    if (isCovered(linesOf(before))) return false;
    if (before) await checkWritable(path);
    const after = withLine(before ?? Buffer.alloc(0), entry);
    await writeFileAtomic(path, after);
    return true;
  });
}

/** A `.gitignore`'s bytes, or `undefined` if there is none. Refuses one that git would not read. */
export async function readGitignore(path: string): Promise<Buffer | undefined> {
  const stats = await unlessMissing(lstat(path));
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) throw unusable(path, "is a symbolic link, which git does not follow");
  if (!stats.isFile()) throw unusable(path, "is not a regular file");
  const content = await readFile(path);
  if (isUtf16(content)) throw unusable(path, "is UTF-16, which git cannot read");
  return content;
}

/** A rename would replace a read-only file too, and `access` allows root everything. */
async function checkWritable(path: string): Promise<void> {
  if (((await lstat(path)).mode & 0o222) === 0) throw unusable(path, "is read-only");
  await access(path, constants.W_OK);
}

function unusable(path: string, reason: string): Error {
  return fault("GITIGNORE_UNUSABLE", `${path} ${reason}.`);
}

function withLine(content: Buffer, line: string): Buffer {
  const text = content.toString("latin1");
  const eol = text[text.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  // Git drops one CR before a line's end, so a second would change the last pattern.
  const ending = text.endsWith("\r") ? "\n" : eol;
  const gap = text === "" || text.endsWith("\n") ? "" : ending;
  return Buffer.concat([content, Buffer.from(gap + line + eol)]);
}
