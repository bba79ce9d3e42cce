import type { MergeOptions } from "../lines/combine.js";
import { mergeLines } from "../lines/merge.js";

/** What git would record at a path. A folder is `absent`: only the files in it count. */
export type FileState =
  | { kind: "absent" }
  | { kind: "file"; content: Buffer; executable: boolean }
  | { kind: "symlink"; target: Buffer };

/** The state of a path with no file. */
export const ABSENT: FileState = { kind: "absent" };

/** Whether two states have the same kind, bytes and mode. */
export function sameState(a: FileState, b: FileState): boolean {
  if (a.kind === "file" && b.kind === "file")
    return a.executable === b.executable && a.content.equals(b.content);
  if (a.kind === "symlink" && b.kind === "symlink") return a.target.equals(b.target);
  return a.kind === b.kind;
}

/** `base` with the changes of both sides, or `null` on a conflict. A file's mode and lines merge separately. */
export function mergeStates(
  base: FileState,
  ours: FileState,
  theirs: FileState,
  options?: MergeOptions,
): FileState | null {
  if (sameState(ours, base)) return theirs;
  if (sameState(theirs, base) || sameState(theirs, ours)) return ours;
  if (ours.kind !== "file" || theirs.kind !== "file") return null;
  if (base.kind !== "file") {
    // Both made the file. With equal content only the executable bit differs, and setting it counts as the change.
    return ours.content.equals(theirs.content) ? { ...ours, executable: true } : null;
  }
  const content = mergeLines(base.content, ours.content, theirs.content, options);
  const executable = ours.executable === base.executable ? theirs.executable : ours.executable;
  return content && { kind: "file", content, executable };
}
