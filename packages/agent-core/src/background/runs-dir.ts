import { createHash } from "node:crypto";
import { join } from "node:path";
import { isInside } from "@handrail/basics";
import { BackgroundRuns } from "@handrail/bg-isolation";
import { foldersFromCheckoutRoot } from "../paths.js";
import type { Place } from "../place.js";

/**
 * Where runs and schedules are recorded: the state directory, unless that lies in the checkout. There, a cloned
 * repository could bring a schedule that fires at start-up, and `git clean` could delete the record of a live run.
 */
export async function findRunsDir({ workspace, stateDir }: Place): Promise<string> {
  const [checkout = workspace] = await foldersFromCheckoutRoot(workspace);
  if (!isInside(checkout, stateDir)) return stateDir;
  const usersOwn = new BackgroundRuns({ cwd: workspace }).stateDir;
  return join(usersOwn, "agents", createHash("sha256").update(stateDir).digest("hex").slice(0, 16));
}
