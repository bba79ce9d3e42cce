import { GitCommitGuard, type TrackOptions } from "@handrail/commit-guard";
import { warn } from "../terminal/output.js";
import { findWorkspace } from "./workspace.js";

const PATIENCE_MS = 5000;

/** Runs `action` as one step and one undo unit of the record `id`. Outside a repository it only runs. */
export async function asStep<T>(
  action: () => Promise<T>,
  { cwd = process.cwd(), id, ...options }: TrackOptions & { cwd?: string; id: string },
): Promise<T> {
  const workspace = await findWorkspace(cwd);
  if (workspace === null) {
    warn(`${cwd} is not in a git checkout, so changes are not recorded and cannot be undone.`);
    return action();
  }
  const guard = new GitCommitGuard(workspace, { id });
  await guard.checkpoint();
  const notice = setTimeout(warn, PATIENCE_MS, "Still waiting to start. Steps in one checkout take turns.");
  try {
    return await guard.track(() => {
      clearTimeout(notice);
      return action();
    }, options);
  } finally {
    clearTimeout(notice);
  }
}
