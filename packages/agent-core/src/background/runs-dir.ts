import { createHash } from "node:crypto";
import { lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isInside, stateFolder, tolerate } from "@handrail/basics";
import { foldersFromCheckoutRoot } from "../paths.js";
import type { Place } from "../place.js";

const NAME = /^[\da-f]{16}$/;

/**
 * Where runs and schedules are recorded: the state directory, unless that lies in the checkout. There, a cloned
 * repository could bring a schedule that fires at start-up, and `git clean` could delete the record of a live run.
 */
export async function findRunsDir({ workspace, stateDir }: Place): Promise<string> {
  const [checkout = workspace] = await foldersFromCheckoutRoot(workspace);
  if (!isInside(checkout, stateDir)) return stateDir;
  const name =
    (await notedName(stateDir)) ?? createHash("sha256").update(stateDir).digest("hex").slice(0, 16);
  return stateFolder("agents", name);
}

/** Notes the folder's name in the state directory, so that it is found again after the checkout is renamed. */
export async function noteRunsDir({ stateDir }: Place, runsDir: string): Promise<void> {
  if (runsDir === stateDir) return;
  await mkdir(dirname(notePath(stateDir)), { recursive: true, mode: 0o700 });
  await tolerate(writeFile(notePath(stateDir), basename(runsDir), { flag: "wx" }), "EEXIST");
}

/** A note that came with a repository can only name a folder of the user's, whose schedules are for other workspaces. */
async function notedName(stateDir: string): Promise<string | undefined> {
  const stats = await lstat(notePath(stateDir)).catch(() => undefined);
  const name = stats?.isFile() && stats.size < 100 ? await readFile(notePath(stateDir), "utf8") : "";
  return NAME.test(name) ? name : undefined;
}

/** Among the sessions, which are hidden from git wherever the state directory is. */
function notePath(stateDir: string): string {
  return join(stateDir, "sessions", ".runs-folder");
}
