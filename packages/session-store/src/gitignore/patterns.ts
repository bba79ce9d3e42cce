import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { pathWithin } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import ignore from "ignore";
import { checkText } from "../check-text.js";
import { SESSIONS_FOLDER } from "../format/records.js";

/**
 * The line that hides `dir`, and nothing else, in the `.gitignore` of `worktreeRoot`. `null` if `dir` is not
 * below the root, or has a line break in its name, which no pattern can express.
 */
export function gitignoreEntryForDir(dir: string, worktreeRoot: string): string | null {
  checkText("dir", dir);
  checkText("worktreeRoot", worktreeRoot);
  const path = pathWithin(worktreeRoot, dir);
  if (!path || path === "." || /[\r\n]/.test(path)) return null;
  // Between the two slashes, a leading `#` or `!` and a trailing space have no special meaning.
  return `/${path.replace(/[\\*?[\]]/g, "\\$&")}/`;
}

/** The lines of an ignore file as git reads them. */
export function linesOf(content: Buffer | undefined): string[] {
  return content && !isUtf16(content) ? decodeText(content).split(/\r?\n/) : [];
}

/** Git finds no pattern in such a file. */
export function isUtf16(content: Buffer): boolean {
  return getBOMEncoding(content)?.startsWith("utf-16") ?? false;
}

/** Whether these patterns hide the folder at `path` (empty for their own), or all that is in it. */
export function hides(lines: string[], path: string): boolean {
  // The matcher would trim the CR that is left of a line ending in CR CR LF. To git it is part of the name.
  const usable = lines.filter((line) => !line.endsWith("\r"));
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(usable);
  const inside = path === "" ? "" : `${path}/`;
  return [`${SESSIONS_FOLDER}/`, "any-other-name"].every((name) => patterns.ignores(inside + name));
}
