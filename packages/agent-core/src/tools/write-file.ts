import { z } from "zod";
import { applyChange, type FileHost, readCurrent, type Version } from "./files/change.js";
import { decode, detectEncoding, encode, UTF8 } from "./files/encoding.js";
import { linesOf } from "./files/seen.js";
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
      const { before, after } = plan(await readCurrent(file), content);
      if (before) host.seen.checkRewrite(file, before.text, after.text);
      const result = await applyChange({ tool: "write_file", file, before, after }, host, context);
      // `/undo` can bring back the lines that it chose to replace.
      for (const { text } of before ? [before, after] : [after]) host.seen.add(file, linesOf(text));
      return result;
    },
  });
}

/** The model is not shown how a file is stored. Were that lost, each of the person's lines would change. */
function plan(bytes: Buffer | undefined, content: string): { before: Version | undefined; after: Version } {
  const encoding = bytes && detectEncoding(bytes);
  const before = bytes && { bytes, text: encoding ? decode(bytes, encoding) : "[binary]\n" };
  const crlf = before?.text.includes("\r\n") && !/(?<!\r)\n/.test(before.text);
  const unmarked = encoding?.bom.length ? content.replace(/^\ufeff/, "") : content;
  const text = crlf ? unmarked.replace(/\r?\n/g, "\r\n") : unmarked;
  return { before, after: { bytes: encode(text, encoding ?? UTF8), text } };
}
