import type { FileState } from "../files/state.js";
import { isBinary } from "../lines/text.js";

/**
 * The two versions of a file with the line endings of the person's. Under `core.autocrlf` or an `eol` attribute,
 * git checks a file out with endings that the person's copy need not have, and every line would then conflict.
 */
export function withEndingsOf(
  current: FileState,
  before: FileState,
  after: FileState,
): [FileState, FileState] {
  const [wanted, old, next] = [current, before, after].map(endingOf);
  const keepsEndings = next === old || after.kind === "absent";
  if (!wanted || !old || wanted === old || !keepsEndings) return [before, after];
  const convert = (state: FileState): FileState =>
    state.kind === "file"
      ? { ...state, content: Buffer.from(state.content.toString("latin1").replaceAll(old, wanted), "latin1") }
      : state;
  return [convert(before), convert(after)];
}

/** The ending that all the lines of a text file share. */
function endingOf(state: FileState): string | undefined {
  if (state.kind !== "file" || isBinary(state.content) || !state.content.includes("\n")) return undefined;
  if (!state.content.includes("\r\n")) return "\n";
  return /(?<!\r)\n/.test(state.content.toString("latin1")) ? undefined : "\r\n";
}
