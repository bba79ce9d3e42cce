import { createHash } from "node:crypto";
import { isInside, stateFolder } from "@handrail/basics";
import { foldersFromCheckoutRoot } from "../paths.js";
import type { Place } from "../place.js";

/**
 * Where runs and schedules are recorded: the state directory, unless that lies in the checkout. There, a cloned
 * repository could bring a schedule that fires at start-up, and `git clean` could delete the record of a live run.
 */
export async function findRunsDir({ workspace, stateDir }: Place): Promise<string> {
  const [checkout = workspace] = await foldersFromCheckoutRoot(workspace);
  if (!isInside(checkout, stateDir)) return stateDir;
  return stateFolder("agents", createHash("sha256").update(stateDir).digest("hex").slice(0, 16));
}
