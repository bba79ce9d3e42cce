import type { Action, Edit, FileWrite } from "./event.js";
import { list, object, type Payload, pathFrom, text } from "./payload.js";

/** Reads one tool's arguments and, once it has run, its response. */
export type ToolReader = (input: Payload, cwd: string, response: Payload) => Action;

/** A tool that runs `command`, in the folder that the argument `folderField` names, if it has one. */
export function shellTool(folderField?: string): ToolReader {
  return (input, cwd) => {
    const command = text(input.command);
    return command ? { shell: { command, cwd: pathFrom(cwd, folderField && input[folderField]) } } : {};
  };
}

/**
 * A tool that changes the one file that the argument `pathField` names.
 * `editFields` name the old and the new text of a tool that replaces part of it, once or for each of its `edits`.
 */
export function fileTool(pathField: string, editFields?: [from: string, to: string]): ToolReader {
  return (input, cwd, response) => {
    if (!text(input[pathField])) return {};
    const edits = editFields && editsOf("edits" in input ? list(input.edits) : [input], editFields);
    return { files: [{ path: pathFrom(cwd, input[pathField]), edits, ...reported(response, cwd) }] };
  };
}

function editsOf(items: unknown[], [fromField, toField]: [string, string]): Edit[] {
  return items.flatMap((item) => {
    const { [fromField]: from, [toField]: to } = object(item);
    return typeof from === "string" && typeof to === "string" ? { from, to } : [];
  });
}

/** Claude Code's account of a write, or that of Gemini CLI and Qwen Code. Gemini may pick another file than it was given. */
function reported(response: Payload, cwd: string): Partial<FileWrite> {
  const shown = object(response.returnDisplay);
  const isNew = response.type === "create" || shown.isNewFile === true;
  // An empty text stands for an absent file too.
  const former = isNew ? null : text(response.originalFile ?? shown.originalContent);
  return { former, ...(text(shown.filePath) && { path: pathFrom(cwd, shown.filePath) }) };
}
