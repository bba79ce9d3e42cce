import { firstSentence, oneLine } from "../wording.js";
import { Refusal, type ToolResult } from "./tool.js";

const FILE_ERRORS: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "has a file where its path needs a folder",
  EACCES: "is not permitted to this user",
  ELOOP: "is a loop of symlinks",
  ENAMETOOLONG: "is too long a name",
};

/** What the model and the person are told of a call that threw. */
export function describeFailure(error: unknown, signal: AbortSignal): ToolResult {
  if (error instanceof Refusal) return { status: "refused", output: error.message, summary: error.summary };
  if (signal.aborted) {
    return {
      status: "error",
      output: "The call was interrupted before it finished.",
      summary: "interrupted",
    };
  }
  const {
    message,
    code = "",
    path,
  }: NodeJS.ErrnoException = error instanceof Error ? error : new Error(String(error));
  const output = path && FILE_ERRORS[code] ? `${oneLine(path)} ${FILE_ERRORS[code]}.` : message;
  return { status: "error", output, summary: firstSentence(output) };
}
