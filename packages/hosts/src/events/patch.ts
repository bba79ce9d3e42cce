import type { Edit, FileWrite } from "./event.js";
import { pathFrom, text } from "./payload.js";
import type { ToolReader } from "./tools.js";

const HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** OpenAI's `apply_patch`, which names its files only inside the patch, held by the argument `patchField`. */
export function patchTool(patchField: string): ToolReader {
  return (input, cwd) => {
    const patch = text(input[patchField]) ?? "";
    const headers = [...patch.matchAll(HEADER)];
    const files = headers.map(({ 0: header, 1: verb, 2: path = "", index }, position): FileWrite => {
      const body = patch.slice(index + header.length, headers[position + 1]?.index);
      const isWhole = verb === "Add File" || verb === "Delete File";
      return { path: pathFrom(cwd, path.trim()), edits: isWhole ? undefined : hunksOf(body) };
    });
    return files.length > 0 ? { files } : {};
  };
}

function hunksOf(body: string): Edit[] {
  return body.split(/^@@.*$/m).flatMap((hunk) => {
    const lines = hunk.split(/\r?\n/).slice(1, -1);
    const side = (mark: string): string =>
      lines
        .filter((line) => line === "" || line[0] === " " || line[0] === mark)
        .map((line) => `${line.slice(1)}\n`)
        .join("");
    const edit = { from: side("-"), to: side("+") };
    return edit.from === edit.to ? [] : edit;
  });
}
