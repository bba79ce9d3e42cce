import { type CheckpointOptions, GitCommitGuard, type TrackOptions } from "@handrail/commit-guard";
import { diffOfLastTurn, findWorkspace } from "@handrail/review";
import { warn } from "../terminal/output.js";
import { sayWaiting } from "./desk.js";

/** Runs `action` as one step and one turn of the record `id`. Outside a repository it only runs. */
export async function asStep<T>(
  action: () => Promise<T>,
  {
    cwd = process.cwd(),
    id,
    label,
    assistant,
    ...options
  }: TrackOptions & CheckpointOptions & { cwd?: string; id: string },
): Promise<T> {
  const workspace = await findWorkspace(cwd);
  if (workspace === null) {
    warn(`${cwd} is not in a git checkout, so changes are not recorded and cannot be undone.`);
    return action();
  }
  const guard = new GitCommitGuard(workspace, { id });
  await guard.checkpoint({ label, assistant });
  return guard.track(action, { onWait: sayWaiting, command: label, ...options });
}

/** What the latest turn of the record `id` changed. Outside a repository there is no record. */
export async function diffOfLastTurnOf(id: string): Promise<string | undefined> {
  const workspace = await findWorkspace(process.cwd());
  return workspace === null ? undefined : diffOfLastTurn(new GitCommitGuard(workspace, { id }));
}
