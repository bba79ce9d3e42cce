import { z } from "zod";
import { applyChange, type FileHost, readCurrent } from "./files/change.js";
import { decode, detectEncoding, encode } from "./files/encoding.js";
import { BinaryFile } from "./files/lines.js";
import { replaceText } from "./files/replace.js";
import { defineTool, type Tool } from "./tool.js";

/** Replaces one exact piece of a file, and keeps every other byte. */
export function editFileTool(host: FileHost): Tool {
  return defineTool({
    name: "edit_file",
    description: "Replace a piece of a text file. The file keeps its line endings, encoding and mode.",
    schema: z.object({
      path: z.string().min(1).describe("Relative to the workspace"),
      old_string: z.string().min(1).describe("The exact text to replace. It must be in the file just once"),
      new_string: z.string(),
      replace_all: z.boolean().optional().describe("Replace every match"),
    }),
    describe: ({ path }) => path,
    async run({ path, old_string, new_string, replace_all = false }, context) {
      const file = await host.workspace.locateForWriting(path);
      const bytes = await readCurrent(file);
      if (!bytes) throw new Error(`${path} does not exist. Use write_file to create it.`);
      const encoding = detectEncoding(bytes);
      if (!encoding) throw new BinaryFile(path, bytes.length);
      const text = decode(bytes, encoding);
      if (!encode(text, encoding).equals(bytes)) {
        throw new Error(`${path} is not valid ${encoding.name}, so an edit would damage it. Use a command.`);
      }
      const edited = replaceText(text, { path, from: old_string, to: new_string, all: replace_all });
      const after = { bytes: encode(edited, encoding), text: edited };
      const result = await applyChange(
        { tool: "edit_file", file, before: { bytes, text }, after },
        host,
        context,
      );
      host.seen.addEdit(file, text, edited);
      return result;
    },
  });
}
