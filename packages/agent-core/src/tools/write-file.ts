import { z } from "zod";
import { applyChange, type FileHost, readCurrent, versionOf } from "./files/change.js";
import { isBinary } from "./files/encoding.js";
import { linesOf } from "./files/seen.js";
import { StoredText } from "./files/stored-text.js";
import { defineTool, type Tool } from "./tool.js";

/** Creates a file, or replaces all that is in one. */
export function writeFileTool(host: FileHost): Tool {
  return defineTool({
    name: "write_file",
    description:
      "Create a file with its folders, or replace all of one. A file that exists keeps its line endings, encoding and mode. For a small change, use edit_file.",
    schema: z.object({ path: z.string().min(1).describe("Relative to the workspace"), content: z.string() }),
    describe: ({ path }) => path,
    async run({ path, content }, context) {
      const file = await host.workspace.locateForWriting(path);
      const bytes = await readCurrent(file);
      const before = bytes && versionOf(bytes);
      // The model is not shown how a file is stored. Were that lost, each of the person's lines would change.
      const after = versionOf(
        bytes && !isBinary(bytes) ? new StoredText(path, bytes).rewrite(content) : Buffer.from(content),
      );
      if (before) host.seen.checkRewrite(file, before.text, after.text);
      const result = await applyChange({ tool: "write_file", file, before, after }, host, context);
      // `/undo` can bring back the lines that it chose to replace.
      for (const { text } of before ? [before, after] : [after]) host.seen.add(file, linesOf(text));
      return result;
    },
  });
}
