import { once } from "node:events";
import { resolve } from "node:path";
import { agentOfShell, findAgent } from "@handrail/hosts";
import { runProcess } from "@handrail/process-tree";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { PLACE, TOOLS, toArguments } from "../mcp/tools.js";
import { BIN } from "../start/bin.js";
import { existingFolder } from "../terminal/folder.js";

// A commit runs the repository's own hooks.
const TIMEOUT_MS = 15 * 60_000;
const MAX_OUTPUT_BYTES = 200_000;

const CODEX_META = z.object({ "x-codex-turn-metadata": z.object({ session_id: z.string() }) });

/** `handrail mcp`: serves the record's commands over stdio, until the client closes it. */
export async function mcp(): Promise<number> {
  const server = new McpServer({ name: "handrail", version: manifest.version });
  for (const [name, { description, input, readOnly = false }] of Object.entries(TOOLS)) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: name === "undo", openWorldHint: false };
    const inputSchema = z.strictObject({ ...input, ...PLACE });
    server.registerTool(
      name,
      { description, inputSchema, annotations },
      ({ id, ...rest }, { _meta, signal }) => {
        // What the host says outranks what the model says.
        const session = CODEX_META.safeParse(_meta).data?.["x-codex-turn-metadata"].session_id;
        return runCommand(name, { ...rest, id: session ?? id }, signal);
      },
    );
  }
  await server.connect(new StdioServerTransport());
  await once(process.stdin, "end");
  return 0;
}

/** Runs the command as the model's own shell would, so that both get the same rules and words. */
async function runCommand(
  name: string,
  { id: given, cwd, ...input }: { id?: string; cwd?: string },
  signal: AbortSignal,
): Promise<CallToolResult> {
  const id = given ?? (await agentOfShell())?.id;
  // A plugin's server is started in the plugin's own folder.
  const start = (id && (await findAgent(id))?.folder) || ".";
  const result = await runProcess(process.execPath, [BIN, name, ...toArguments(input)], {
    cwd: await existingFolder("cwd", resolve(start, cwd ?? ".")),
    env: { ...process.env, HANDRAIL_CALLER: "model", HANDRAIL_RECORD: id ?? "", NO_COLOR: "1" },
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
  });
  const ending =
    result.status === "exited"
      ? ""
      : `handrail ${name} did not finish: ${result.error?.message ?? result.status}.`;
  const text = [result.stdout, result.stderr, ending].filter(Boolean).join("\n");
  return { content: [{ type: "text", text }], isError: result.exitCode !== 0 };
}
