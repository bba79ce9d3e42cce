import { resolve } from "node:path";
import { isInside, pathWithin, realPath } from "@handrail/basics";
import type { CommandWrites } from "@handrail/checkout-guard";
import type { Settings } from "../settings.js";
import type { CallOptions, ToolCall } from "../types.js";

/** What commit-guard is told about a call. With none of these, the step owns all that changes. */
interface Step {
  paths?: string[];
  writes?: CommandWrites;
  alongside?: { paths: string[] };
  command?: string;
}

/** A call that may go ahead. */
export interface Admitted {
  step: Step | undefined;
  /** The person's files that it was allowed to discard. */
  discarded: string[];
}

/** Whether a command writes nothing at all. */
export function isRead({ kind, paths }: CommandWrites): boolean {
  return kind === "only" && paths.length === 0;
}

/** What the call's command can write, if it has one. */
export async function writesOf(
  { command, cwd = ".", check }: ToolCall,
  settings: Settings,
  { signal }: CallOptions,
): Promise<CommandWrites | undefined> {
  if (command === undefined) return undefined;
  const { commandWrites } = await import("@handrail/checkout-guard");
  return commandWrites(command, { cwd: resolve(settings.cwd, cwd), env: settings.env, check, signal });
}

/** Where a path leads in the workspace. Undefined outside it, and in `.git`, which holds nobody's lines. */
export async function placeIn(workspace: string, path: string): Promise<string | undefined> {
  const place = pathWithin(await realPath(workspace), await realPath(resolve(workspace, path)));
  return place?.split("/").includes(".git") ? undefined : place;
}

/** The step that records a call, or none if it cannot change the workspace. */
export async function stepFor(
  { command, paths }: ToolCall,
  writes: CommandWrites | undefined,
  { cwd }: Settings,
): Promise<Step | undefined> {
  if (paths) {
    const places = await Promise.all(paths.map((path) => placeIn(cwd, path)));
    const inside = places.filter((place) => place !== undefined);
    return inside.length > 0 ? { paths: inside } : undefined;
  }
  if (!writes) return {};
  if (writes.kind !== "only") return { writes, command };
  if (isRead(writes)) return undefined;
  const workspace = await realPath(cwd);
  const reaches = (path: string): boolean =>
    isInside(path, workspace) || pathWithin(workspace, path)?.split("/").includes(".git") === false;
  return writes.paths.some(reaches) ? { writes, command } : undefined;
}

/**
 * Tells a step what the agent's background commands are known to write meanwhile. If one of them may write more,
 * nobody knows who changed a file that the step's command does not name, just as during a check.
 */
export async function withBackgroundWrites(
  step: Step,
  commands: readonly string[],
  settings: Settings,
): Promise<Step> {
  if (!step.writes || commands.length === 0) return step;
  const others = await Promise.all(commands.map((command) => writesOf({ command }, settings, {})));
  const alongside = { paths: others.flatMap((writes) => writes?.paths ?? []) };
  const isMixedUp =
    step.writes.kind === "anything" &&
    others.some((writes) => writes?.kind !== "only") &&
    !(await movesWork(step.command ?? "", settings));
  return { ...step, alongside, ...(isMixedUp && { writes: { ...step.writes, kind: "check" } }) };
}

/** Whether a command commits, stashes or discards. That has to stay in its turn, for undo to take it back. */
async function movesWork(command: string, { cwd, env }: Settings): Promise<boolean> {
  const { commandEffects } = await import("@handrail/checkout-guard");
  return (await commandEffects(command, { cwd, env, suspects: [cwd] })).some((effect) => "folder" in effect);
}
