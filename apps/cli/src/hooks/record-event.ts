import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { GitCommitGuard } from "@handrail/commit-guard";
import { findWorkspace, pathWithin } from "../records/workspace.js";
import type { HookEvent } from "./host.js";

/** Puts an event into the commit-guard record of the host's session. */
export async function recordEvent(event: HookEvent, signal: AbortSignal): Promise<void> {
  // Gemini CLI and Cursor set this too.
  const project = resolve(process.env.CLAUDE_PROJECT_DIR || event.cwd);
  const folders = [...new Set([event.cwd, project])];
  const found = await Promise.all(folders.map((folder) => findWorkspace(folder, project)));
  // An agent that has done `cd` into a submodule, or out of the checkout, still edits the project's files.
  const workspaces = [...new Set(found)].filter((workspace) => workspace !== null);
  for (const workspace of workspaces) {
    const isRecorded = await recordIn(workspace, event, signal);
    // A step begins in the nearest one alone. Its command may `cd`, so its end is sent to each.
    if (isRecorded && event.type === "before-tool") return;
  }
}

/** False if the event is about files outside the workspace. */
async function recordIn(workspace: string, event: HookEvent, signal: AbortSignal): Promise<boolean> {
  if (event.session === undefined) throw new Error("Its input has no session id, so nothing was recorded.");
  const guard = new GitCommitGuard(workspace, { id: event.session });
  if (event.type === "turn-boundary") {
    await guard.checkpoint();
    return true;
  }

  const paths = event.call.paths && (await keepWithin(workspace, event.call.paths));
  if (paths?.length === 0) return false;
  const stepId = createHash("sha256")
    .update(`${event.session}\0${event.call.key}`)
    .digest("hex")
    .slice(0, 32);
  if (event.type === "before-tool") await guard.begin({ stepId, paths, signal });
  else await guard.end(stepId, { signal });
  return true;
}

/** Agents also write plans and notes outside the checkout. */
async function keepWithin(workspace: string, paths: string[]): Promise<string[]> {
  const within = await Promise.all(paths.map((path) => pathWithin(workspace, path)));
  return within.filter((path) => path !== null);
}
