import { z } from "zod";

const paths = z.array(z.string().min(1));
const turn = z.number().int().positive().optional().describe("Only this turn, by its number in log");
const exclude = paths.optional().describe("Files to leave out");
const skipConflicts = z.boolean().optional().describe("Go on without the lines that conflict");
const somePaths = paths.optional().describe("Only these files and folders");

/** One MCP tool: the command of the same name. Each field but `paths` is the option of its name. */
export interface Tool {
  description: string;
  input: z.ZodRawShape;
  readOnly?: boolean;
}

/** What `handrail mcp` offers. */
export const TOOLS: Record<string, Tool> = {
  status: {
    description:
      "Lists each uncommitted file with who wrote it, you or the person, and what needs a decision.",
    input: {},
    readOnly: true,
  },
  log: {
    description: "Lists your turns, each with its number, prompt, files and state.",
    input: { paths: paths.max(1).optional().describe("Only the turns that changed this file") },
    readOnly: true,
  },
  diff: {
    description: "Shows your own uncommitted lines: what commit would take.",
    input: { turn, stat: z.boolean().optional().describe("Only count the lines"), paths: somePaths },
    readOnly: true,
  },
  commit: {
    description:
      "Commits your own lines, and leaves the person's uncommitted work as it is. Use it in place of git commit.",
    input: { message: z.string().min(1), turn, paths: somePaths, exclude, skipConflicts },
  },
  claim: {
    description:
      "Says that the presumed or unclaimed changes in these files are yours. Claim only what your own command wrote.",
    input: { paths: paths.min(1) },
  },
  undo: {
    description: "Takes back your last turn that changed anything, and keeps the person's edits.",
    input: { turn, paths: somePaths, exclude, skipConflicts },
  },
};

/** What every tool takes. */
export const PLACE = {
  id: z
    .string()
    .min(1)
    .optional()
    .describe("Your record, if Handrail named one at the start of the conversation"),
  cwd: z
    .string()
    .min(1)
    .optional()
    .describe("A folder of the checkout, if you work in several. Paths start there"),
};

/** A tool's input as the command's arguments. No value can be taken for an option. */
export function toArguments({ paths = [], ...options }: Record<string, unknown>): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || value === false) return [];
    return value === true ? flag : [value].flat().map((each) => `${flag}=${each}`);
  });
  return [...flags, "--", ...[paths].flat().map(String)];
}
