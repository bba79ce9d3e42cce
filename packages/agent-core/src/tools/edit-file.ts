import { z } from "zod";
import { applyChange, type FileHost, readCurrent, versionOf } from "./files/change.js";
import { isBinary } from "./files/encoding.js";
import { BinaryFile } from "./files/lines.js";
import { StoredText } from "./files/stored-text.js";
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
      if (isBinary(bytes)) throw new BinaryFile(path, bytes.length);
      const stored = new StoredText(path, bytes);
      const { text } = stored;
      const after = versionOf(stored.replace({ from: old_string, to: new_string, all: replace_all }));
      const result = await applyChange(
        { tool: "edit_file", file, before: { bytes, text }, after },
        host,
        context,
      );
      host.seen.addEdit(file, text, after.text);
      return result;
    },
  });
}
