import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { GitCommitGuard } from "@handrail/commit-guard";
import { findWorkspace, pathWithin } from "../records/workspace.js";
import type { HookEvent } from "./host.js";

/** Puts an event into the commit-guard record of the host's session. */
export async function recordEvent(event: HookEvent, signal: AbortSignal): Promise<void> {
  // Gemini CLI and Cursor set this too.
  const project = resolve(process.env.CLAUDE_PROJECT_DIR || event.cwd);
  // A command that does `cd` into a submodule reports its end from there, though its step began in the project.
  const folders = event.type === "before-tool" ? [event.cwd] : [...new Set([event.cwd, project])];
  const workspaces = await Promise.all(folders.map((folder) => findWorkspace(folder, project)));
  for (const workspace of new Set(workspaces))
    if (workspace !== null) await recordIn(workspace, event, signal);
}

async function recordIn(workspace: string, event: HookEvent, signal: AbortSignal): Promise<void> {
  if (event.session === undefined) throw new Error("Its input has no session id, so nothing was recorded.");
  const guard = new GitCommitGuard(workspace, { id: event.session });
  if (event.type === "turn-boundary") return guard.checkpoint();

  const paths = event.call.paths && (await keepWithin(workspace, event.call.paths));
  if (paths?.length === 0) return;
  const stepId = createHash("sha256")
    .update(`${event.session}\0${event.call.key}`)
    .digest("hex")
    .slice(0, 32);
  if (event.type === "before-tool") await guard.begin({ stepId, paths, signal });
  else await guard.end(stepId, { signal });
}

/** Agents also write plans and notes outside the checkout. */
async function keepWithin(workspace: string, paths: string[]): Promise<string[]> {
  const within = await Promise.all(paths.map((path) => pathWithin(workspace, path)));
  return within.filter((path) => path !== null);
}
