import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { fault, tolerate, whenFree } from "@handrail/basics";
import { isFresh } from "../owner/freshness.js";
import { ownerOfName } from "../owner/owned-name.js";
import { type Owner, statusSince } from "../owner/owner.js";

/**
 * The sticky bit marks a lock folder as ours in the very call that makes it. Ours is held only through a
 * claim inside, so an empty one is free at once; another program's empty folder is itself the lock.
 */
export const OUR_MODE = 0o1700;
const STICKY = 0o1000;

/** Who holds a lock. `owner` is missing when the lock does not say. */
export interface Holder {
  owner?: Owner;
}

/** What is at a lock's path. `abandoned` lists the claims whose owners are gone. */
type LockState =
  | { status: "held"; holder: Holder }
  | { status: "absent" | "stale-file" }
  | { status: "free"; abandoned: string[]; ours: boolean };

/** Looks at a lock and changes nothing. */
export function inspect(lockPath: string): Promise<LockState> {
  return whenFree(() => readState(lockPath));
}

async function readState(lockPath: string): Promise<LockState> {
  const stats = await tolerate(lstat(lockPath), "ENOENT");
  if (!stats) return { status: "absent" };
  if (!stats.isDirectory()) return inspectFile(lockPath, stats);
  const claims = await listClaims(lockPath);
  for (const claim of claims) {
    const owner = ownerOfName(claim);
    if (await isLiveClaim(join(lockPath, claim), owner)) return { status: "held", holder: { owner } };
  }
  // Windows keeps no such bit, and there a refused call can leave the folder empty without any crash.
  const ours = process.platform === "win32" || (stats.mode & STICKY) !== 0;
  if (!ours && claims.length === 0 && isFresh(stats.mtimeMs)) return { status: "held", holder: {} };
  return { status: "free", abandoned: claims, ours };
}

/** The claims in a lock folder, of any version. Other entries, such as a file browser's, mean nothing. */
export async function listClaims(lockPath: string): Promise<string[]> {
  const names = (await tolerate(readdir(lockPath), "ENOENT")) ?? [];
  return names.filter((name) => /^v\d+,/.test(name));
}

function inspectFile(lockPath: string, stats: Stats): LockState {
  if (isFresh(stats.mtimeMs)) return { status: "held", holder: {} };
  if (stats.isFile() && stats.size === 0) return { status: "stale-file" };
  throw fault("LOCK_PATH_TAKEN", `${lockPath} is not a lock and may hold data. Move it away and try again.`);
}

async function isLiveClaim(claimPath: string, owner: Owner | undefined): Promise<boolean> {
  const stats = await tolerate(lstat(claimPath), "ENOENT");
  if (!stats) return false;
  const status = owner ? await statusSince(owner, stats.mtimeMs) : "unknown";
  return status === "unknown" ? isFresh(stats.mtimeMs) : status === "alive";
}
