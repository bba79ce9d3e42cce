import { z } from "zod";
import { count, shorten } from "../wording.js";
import type { FileHost } from "./files/change.js";
import { BinaryFile, readLines } from "./files/lines.js";
import type { Location } from "./files/workspace.js";
import { defineTool, type Tool, type ToolResult } from "./tool.js";

const PAGE_LINES = 2000;
const PAGE_CHARACTERS = 40_000;
const LINE_CHARACTERS = 10_000;
const TIME_LIMIT_MS = 20_000;

/** Reads a text file, a page at a time. */
export function readFileTool({ workspace, seen }: FileHost): Tool {
  return defineTool({
    name: "read_file",
    description:
      "Read a text file. A long one comes in pages, and a note at the end of each says how to go on.",
    schema: z.object({
      path: z.string().min(1).describe("Relative to the workspace"),
      offset: z.int().min(0).optional().describe("The first line to read, counted from 1"),
      limit: z.int().min(1).optional().describe("The most lines to read"),
    }),
    readOnly: true,
    describe: ({ path, offset }) => (offset ? `${path} from line ${offset}` : path),
    async run({ path, offset, limit = PAGE_LINES }, { signal }) {
      const deadline = AbortSignal.timeout(TIME_LIMIT_MS);
      try {
        const file = await workspace.locate(path);
        const stop = AbortSignal.any([signal, deadline]);
        const { page, ...result } = await readPage(file, offset || 1, Math.min(limit, PAGE_LINES), stop);
        seen.add(file, page);
        return result;
      } catch (error) {
        if (error instanceof BinaryFile)
          return { status: "ok", output: error.message, summary: "binary file" };
        if (deadline.aborted)
          throw new Error(`${path} is too large to read that far. Use a command such as tail.`);
        throw error;
      }
    },
  });
}

async function readPage(
  file: Location,
  first: number,
  limit: number,
  signal: AbortSignal,
): Promise<ToolResult & { page: string[] }> {
  const page: string[] = [];
  let number = 0;
  let characters = 0;
  for await (const lines of readLines(file, signal)) {
    for (const line of lines) {
      if (++number < first) continue;
      if (page.length === limit || characters >= PAGE_CHARACTERS) {
        const range = `lines ${first} to ${number - 1}`;
        const output = `${page.join("\n")}\n\n[That was ${range}. There is more: read on with offset ${number}.]`;
        return { status: "ok", output, summary: range, page };
      }
      page.push(line.length > LINE_CHARACTERS ? `${shorten(line, LINE_CHARACTERS)} [line cut]` : line);
      characters += Math.min(line.length, LINE_CHARACTERS) + 1;
    }
  }
  if (number === 0) return { status: "ok", output: "[The file is empty.]", summary: "empty", page };
  if (number < first)
    throw new Error(`${file.path} has only ${count(number, "line")}. Use a smaller offset.`);
  return { status: "ok", output: page.join("\n"), summary: count(page.length, "line"), page };
}
