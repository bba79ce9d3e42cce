import { z } from "zod";
import { count } from "../wording.js";
import { type Entry, globSchema, WALK_LIMIT_MS, walk } from "./files/walk.js";
import type { Workspace } from "./files/workspace.js";
import { defineTool, type Tool } from "./tool.js";

const MAX_ENTRIES = 500;

const SUFFIX: Record<Entry["kind"], string> = {
  file: "",
  other: "",
  folder: "/",
  "unreadable folder": "/ [could not be read]",
};

/** Lists the files that git would not ignore. */
export function listFilesTool(workspace: Workspace): Tool {
  return defineTool({
    name: "list_files",
    description: "List the files and folders below a folder, without those that .gitignore names.",
    schema: z.object({
      path: z.string().optional().describe("The folder. Default: the workspace"),
      glob: globSchema.optional(),
    }),
    readOnly: true,
    describe: ({ path, glob }) => (glob ? `${glob} in ${path || "."}` : path || "."),
    async run({ path = ".", glob }, context) {
      const deadline = AbortSignal.timeout(WALK_LIMIT_MS);
      const signal = AbortSignal.any([context.signal, deadline]);
      const found: string[] = [];
      try {
        for await (const entry of walk(workspace, { path, glob, signal })) {
          if (found.push(entry.path + SUFFIX[entry.kind]) > MAX_ENTRIES) break;
        }
      } catch (error) {
        if (!deadline.aborted) throw error;
      }

      const lines = found.slice(0, MAX_ENTRIES).sort();
      const summary = count(lines.length, "entry", "entries");
      if (found.length === lines.length && !deadline.aborted) {
        return { status: "ok", output: lines.join("\n") || "[No files.]", summary };
      }
      const note = "[There is more: the deepest entries are left out. List a subfolder, or give a glob.]";
      return { status: "ok", output: [...lines, "", note].join("\n"), summary: `the first ${summary}` };
    },
  });
}
