import { readdir } from "node:fs/promises";
import { failedListing, NoListing } from "./no-listing.js";
import { readForkCount, readKernelNumber } from "./procfs.js";
import type { Tree } from "./types.js";

// A child younger than this is spared the cost of counting forks: ids cannot go round so quickly.
const YOUNG_MS = 50;

/** Lists every process but init and ourselves. */
export async function listAllPids(): Promise<number[]> {
  const pids = (await readdir("/proc").catch(failedListing)).map(Number);
  if (!pids.includes(process.pid)) throw new NoListing("/proc does not show our processes.");
  return pids.filter((pid) => pid > 1 && pid !== process.pid);
}

/**
 * Lists the processes that may have started with or after the tree's child. The kernel hands out ids in a circle,
 * so until it has gone round, only those from the child's to the newest need to be read.
 */
export function newPidLister(tree: Tree): () => Promise<number[]> {
  const root = tree.pid;
  if (root === undefined) return listAllPids;
  const startedAt = performance.now();
  let forksAtStart = Promise.resolve(Number.NaN);
  const counting = setTimeout(() => {
    // Without a count, every process is read. That is slower and as safe.
    if (performance.now() - startedAt < YOUNG_MS) forksAtStart = readForkCount().catch(() => Number.NaN);
  }, YOUNG_MS / 2);
  counting.unref();

  async function mayHaveGoneRound(): Promise<boolean> {
    if (performance.now() - startedAt < YOUNG_MS) return false;
    const [before, now, size] = await Promise.all([
      forksAtStart,
      readForkCount(),
      readKernelNumber("pid_max"),
    ]);
    // Written so that a missing count, which is NaN, says yes.
    return !(now - before < size / 4);
  }

  let older: Set<number> | undefined;
  return async () => {
    // Later looks go straight from the list to the reading, which a short-lived process leaves little time for.
    if (older) return (await listAllPids()).filter((pid) => !older?.has(pid));
    const goneRound = await mayHaveGoneRound();
    if (!goneRound && (await readKernelNumber("ns_last_pid")) === root)
      return tree.exitedAt === undefined ? [root] : [];
    const pids = await listAllPids();
    // Read after the list, so that no listed process is newer.
    const newest = goneRound ? Number.NaN : await readKernelNumber("ns_last_pid");
    const isOlder = (pid: number): boolean =>
      newest >= root ? pid < root || pid > newest : pid < root && pid > newest;
    older = new Set(Number.isNaN(newest) ? [] : pids.filter(isOlder));
    return pids.filter((pid) => !older?.has(pid));
  };
}
