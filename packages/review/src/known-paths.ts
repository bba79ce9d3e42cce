import { resolve } from "node:path";
import { exists } from "@handrail/basics";
import type { Desk } from "./desk.js";

/** Throws for a path that names nothing. A mistyped `--exclude` would otherwise let the real file through. */
export async function demandKnown(desk: Desk, paths: readonly string[] = []): Promise<void> {
  for (const path of paths) {
    if (await isKnown(desk, path)) continue;
    throw new RangeError(
      `There is no file or folder ${resolve(desk.workspace, path)}, so nothing was done. ${desk.prefix}status lists the changed files.`,
    );
  }
}

/** A deleted file is known while its deletion is uncommitted, or if a turn has changed it. */
async function isKnown({ guard, workspace, call }: Desk, path: string): Promise<boolean> {
  if (await exists(resolve(workspace, path))) return true;
  const options = { ...call, paths: [path] };
  return (
    (await guard.status(options)).length > 0 || (await guard.history({ ...options, all: true })).length > 0
  );
}
