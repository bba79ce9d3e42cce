import { rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { fault, messageOf } from "@handrail/basics";
import { type FilePath, inspect, locate, parentsOf } from "../files/path.js";
import { type FileChange, planWrite, type Step } from "./plan.js";
import { createStaging, removeAbandoned, stageAll } from "./staging.js";
import { swapIn, type Undo } from "./swap.js";

/** On a conflict no file was changed: the paths no longer hold `before`, or something else is in their way. */
export type WriteResult<Path extends FilePath = FilePath> =
  { status: "written" } | { status: "conflict"; paths: Path[] };

/**
 * Makes all the changes below `root`, or none. A fault is rolled back and thrown as `WRITE_FAILED`. After SIGKILL
 * each file is whole, old or new, and the same call finishes the job.
 */
export async function writeAllOrNothing<Path extends FilePath>(
  root: string,
  changes: readonly FileChange<Path>[],
): Promise<WriteResult<Path>> {
  const { steps, conflicts } = await planWrite(root, changes);
  if (conflicts.length > 0) return { status: "conflict", paths: conflicts };
  await removeAbandoned(root);
  if (steps.length === 0) return { status: "written" };

  const staging = await createStaging(root).catch((cause: unknown) => {
    throw writeFailed(root, cause);
  });
  const undo: Undo[] = [];
  let overtaken: Step<Path> | undefined;
  try {
    await stageAll(staging, steps);
    overtaken = await swapAll(root, steps, staging, undo);
  } catch (cause) {
    await rollBack(root, staging, undo);
    throw writeFailed(root, cause);
  }
  if (overtaken) {
    await rollBack(root, staging, undo);
    return { status: "conflict", paths: [overtaken.path] };
  }
  await rm(staging, { recursive: true });
  await removeEmptiedFolders(root, steps);
  return { status: "written" };
}

/** Stops at, and returns, a step whose path someone changed meanwhile. */
async function swapAll<S extends Step>(
  root: string,
  steps: S[],
  staging: string,
  undo: Undo[],
): Promise<S | undefined> {
  for (const [index, step] of steps.entries()) {
    if (!(await swapIn(root, step, join(staging, String(index)), undo))) return step;
  }
  return undefined;
}

async function rollBack(root: string, staging: string, undo: Undo[]): Promise<void> {
  const faults: unknown[] = [];
  for (const takeBack of undo.toReversed()) await takeBack().catch((error: unknown) => faults.push(error));
  if (faults.length === 0) return rm(staging, { recursive: true });
  // Under its usual name, the next write would sweep the backups away.
  const kept = `${staging}-kept`;
  await rename(staging, kept);
  const message = `Could not restore every file in ${root} after a failed write. The old ones are in ${kept}.`;
  throw fault("ROLLBACK_FAILED", message, faults[0]);
}

function writeFailed(root: string, cause: unknown): Error {
  return fault(
    "WRITE_FAILED",
    `Could not write to ${root}, so no file was changed: ${messageOf(cause)}`,
    cause,
  );
}

/** As git does, and like git it spares the folder that this process stands in. */
async function removeEmptiedFolders(root: string, steps: Step[]): Promise<void> {
  const folders = new Set(steps.flatMap(({ key, after }) => (after.kind === "absent" ? parentsOf(key) : [])));
  for (const folder of [...folders].sort().reverse()) {
    const location = locate(root, folder);
    if (location.toString() === process.cwd() || !(await inspect(root, folder))?.isDirectory()) continue;
    // This fails for a folder that still holds something, which is to stay.
    await rmdir(location).catch(() => {});
  }
}
