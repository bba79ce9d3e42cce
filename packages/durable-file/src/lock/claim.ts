import { mkdir as mkdirCallback, rmdir as rmdirCallback, stat, utimes } from "node:fs";
import { chmod, mkdir, rmdir, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, tolerate, whenFree } from "@handrail/basics";
import lockfile from "proper-lockfile";
import { STALE_MS } from "../owner/freshness.js";
import { newOwnedName } from "../owner/owned-name.js";
import { type Holder, inspect, listClaims, OUR_MODE } from "./inspect.js";

/** How one try ended. `"raced"`: the lock changed under us, and nobody is known to hold it. */
type Attempt =
  | { status: "acquired"; release: () => Promise<void> }
  | { status: "held"; holder: Holder }
  | { status: "raced" };

/**
 * Tries once: put a claim in the lock folder, look again, and keep it only if it is alone. Of two claims, the
 * later always sees the earlier. Each has a name of its own and a folder with a claim in it cannot be removed,
 * so neither a takeover nor a late release can remove a successor's.
 */
export async function tryClaim(lockPath: string): Promise<Attempt> {
  const name = await newOwnedName();
  const obstacle = (await makeFolder(lockPath)) ? undefined : await clearIfAbandoned(lockPath);
  if (obstacle) return obstacle;
  const release = await tolerate(placeClaim(lockPath, name), "ENOENT");
  if (!release) return { status: "raced" };
  let alone = false;
  try {
    alone = (await listClaims(lockPath)).join("/") === name;
  } finally {
    if (!alone) await release();
  }
  return alone ? { status: "acquired", release } : { status: "raced" };
}

/** Clears what a dead holder left. If the lock cannot be claimed even then, says how this try ends. */
async function clearIfAbandoned(lockPath: string): Promise<Attempt | undefined> {
  const state = await inspect(lockPath);
  if (state.status === "held") return state;
  if (state.status === "stale-file") await removeStaleFile(lockPath);
  if (state.status !== "free") return { status: "raced" };
  if (!state.ours) await tolerate(chmod(lockPath, OUR_MODE), "ENOENT", "EPERM", "ENOTSUP", "ENOSYS");
  for (const claim of state.abandoned) await tolerate(rmdir(join(lockPath, claim)), "ENOENT");
  return undefined;
}

/** unlink cannot remove a folder, so it is harmless when another process has taken over already. */
async function removeStaleFile(lockPath: string): Promise<void> {
  try {
    await tolerate(unlink(lockPath), "ENOENT", "EISDIR");
  } catch (error) {
    // macOS says EPERM for a folder. For a file that is still there, trying again would never end.
    if (codeOf(error) !== "EPERM" || (await inspect(lockPath)).status === "stale-file") throw error;
  }
}

async function makeFolder(lockPath: string): Promise<boolean> {
  try {
    await mkdir(lockPath, OUR_MODE);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    if (codeOf(error) !== "ENOENT") throw error;
    await mkdir(dirname(lockPath), { recursive: true, mode: 0o700 });
    return false;
  }
}

/** proper-lockfile makes the claim and keeps its time fresh, for those who cannot check our pid. */
async function placeClaim(lockPath: string, name: string): Promise<() => Promise<void>> {
  const claimPath = join(lockPath, name);
  const unlock = await lockfile.lock(claimPath, {
    lockfilePath: claimPath,
    realpath: false,
    stale: STALE_MS,
    update: STALE_MS / 6,
    // A new object each time: proper-lockfile caches one disk's time precision on it.
    fs: {
      mkdir: (path: string, done: (error: Error | null) => void) => mkdirCallback(path, 0o700, done),
      rmdir: rmdirCallback,
      stat,
      utimes,
    },
    // The default throws from a timer. A claim whose time was changed still names us, so it still holds.
    onCompromised: () => {},
  });
  return async () => {
    // After a "compromise" proper-lockfile has forgotten the claim, and leaves it to us.
    await unlock().catch(() => removeFolder(claimPath));
    await tolerate(removeFolder(lockPath), "ENOTEMPTY", "EEXIST");
  };
}

function removeFolder(path: string): Promise<void> {
  return whenFree(() => tolerate(rmdir(path), "ENOENT"));
}
