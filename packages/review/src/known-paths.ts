import { resolve } from "node:path";
import { exists } from "@handrail/basics";
import type { Desk } from "./desk.js";

type Place = Pick<Desk, "guard" | "workspace" | "call">;

/** Throws for a path that names nothing. */
export async function demandKnown(place: Place, paths: readonly string[] = []): Promise<void> {
  for (const path of paths) {
    if (await isKnown(place, path)) continue;
    throw new RangeError(
      `There is no file or folder ${resolve(place.workspace, path)}, so nothing was done.`,
    );
  }
}

/** A mistyped exclusion would let the real file through. A script may well exclude a file that is not always there. */
export async function checkExcluded(
  desk: Place & Pick<Desk, "by">,
  paths?: readonly string[],
): Promise<void> {
  if (desk.by !== "script") await demandKnown(desk, paths);
}

/** A deleted file is known while its deletion is uncommitted, or if a turn has changed it. */
async function isKnown({ guard, workspace, call }: Place, path: string): Promise<boolean> {
  if (await exists(resolve(workspace, path))) return true;
  const options = { ...call, paths: [path] };
  return (
    (await guard.status(options)).length > 0 || (await guard.history({ ...options, all: true })).length > 0
  );
}
