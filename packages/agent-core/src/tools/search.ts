import { z } from "zod";
import { count, pathList, shorten } from "../wording.js";
import { LineMatcher } from "./files/line-matcher.js";
import { BinaryFile, readLines } from "./files/lines.js";
import { globSchema, WALK_LIMIT_MS, walk } from "./files/walk.js";
import type { Location, Workspace } from "./files/workspace.js";
import { defineTool, type Tool, type ToolResult } from "./tool.js";

const MAX_MATCHES = 100;
const EXCERPT_CHARACTERS = 240;

interface Findings {
  matches: string[];
  unreadable: string[];
}

/** Finds the lines that match a regular expression. */
export function searchTool(workspace: Workspace): Tool {
  return defineTool({
    name: "search",
    description: "Find lines in text files, as path:line:text. Files that .gitignore names are left out.",
    schema: z.object({
      pattern: z.string().min(1).describe("A JavaScript regular expression, tried on each line"),
      path: z.string().optional().describe("A file or folder. Default: the workspace"),
      glob: globSchema.optional(),
      literal: z.boolean().optional().describe("Take the pattern as plain text"),
      ignore_case: z.boolean().optional(),
    }),
    readOnly: true,
    describe: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
    async run({ pattern, path = ".", glob, literal, ignore_case }, context) {
      const source = literal ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : pattern;
      const matcher = new LineMatcher(new RegExp(source, ignore_case ? "i" : ""));
      const deadline = AbortSignal.timeout(WALK_LIMIT_MS);
      const signal = AbortSignal.any([context.signal, deadline]);
      const findings: Findings = { matches: [], unreadable: [] };
      try {
        for await (const entry of walk(workspace, { path, glob, signal })) {
          if (entry.kind === "unreadable folder") findings.unreadable.push(entry.path);
          if (entry.kind === "file") await searchFile(entry, matcher, findings, signal);
          if (findings.matches.length > MAX_MATCHES) break;
        }
      } catch (error) {
        if (!deadline.aborted) throw error;
      } finally {
        await matcher.close();
      }
      return report(findings, deadline.aborted);
    },
  });
}

async function searchFile(
  file: Location,
  matcher: LineMatcher,
  findings: Findings,
  signal: AbortSignal,
): Promise<void> {
  let firstLine = 1;
  try {
    for await (const lines of readLines(file, signal)) {
      for (const { index, column } of await matcher.match(lines, signal)) {
        const match = `${file.path}:${firstLine + index}:${excerpt(lines[index] ?? "", column)}`;
        if (findings.matches.push(match) > MAX_MATCHES) return;
      }
      firstLine += lines.length;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof BinaryFile)) findings.unreadable.push(file.path);
  }
}

/** The part of a long line around its match. */
function excerpt(line: string, column: number): string {
  if (column < EXCERPT_CHARACTERS / 2) return shorten(line, EXCERPT_CHARACTERS);
  const rest = line.slice(column - EXCERPT_CHARACTERS / 4).replace(/^[\udc00-\udfff]/, "");
  return `…${shorten(rest, EXCERPT_CHARACTERS)}`;
}

function report({ matches, unreadable }: Findings, timedOut: boolean): ToolResult {
  const lines = matches.slice(0, MAX_MATCHES);
  let summary = count(lines.length, "match", "matches");
  if (matches.length > MAX_MATCHES) {
    summary = `the first ${summary}`;
    lines.push("[There are more matches. Narrow the pattern, the path or the glob.]");
  }
  if (timedOut) {
    summary = `stopped after ${WALK_LIMIT_MS / 1000} s with ${summary}`;
    lines.push(`[The search was ${summary}. Use a simpler pattern or a narrower path.]`);
  }
  if (lines.length === 0) lines.push("[No matches.]");
  if (unreadable.length > 0) lines.push(`[Could not be searched: ${pathList(unreadable)}]`);
  return { status: timedOut && matches.length === 0 ? "error" : "ok", output: lines.join("\n"), summary };
}
