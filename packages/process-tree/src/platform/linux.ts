import { listAllPids, newPidLister } from "./new-pids.js";
import { readProcess } from "./procfs.js";
import { endBySignal } from "./signals.js";
import type { Look, Platform, ProcessInfo, Tree } from "./types.js";

// Bounds the files that are open at once.
const BATCH = 32;
// A look takes milliseconds, unless we are starved. To give up on it would leave a daemon unfound.
const ALLOWANCE_MS = 20_000;

function observe(tree: Tree, fromStart: boolean): Look {
  const listPids = fromStart ? newPidLister(tree) : listAllPids;
  let seen = new Map<number, ProcessInfo>();

  return async (isMember) => {
    const earlier = seen;
    const current = new Map<number, ProcessInfo>();
    const unread: number[] = [];
    for (const pid of await listPids()) {
      const known = earlier.get(pid);
      if (known && !isMember(pid)) current.set(pid, known);
      else unread.push(pid);
    }

    let blurred = false;
    // Newest first: a process that only forks and exits has to be read before it does.
    while (unread.length > 0) {
      const batch = unread.splice(-BATCH).reverse();
      for (const info of await Promise.all(batch.map((pid) => readProcess(pid, tree.tag, tree.mark)))) {
        if (info) current.set(info.pid, info);
        // A zombie that nobody reaps is news only once.
        blurred ||= !info || (!info.alive && earlier.get(info.pid)?.alive !== false);
      }
    }
    seen = current;
    return { processes: [...current.values()], blurred };
  };
}

/** Linux: processes are read from /proc. */
export const linux: Platform = { allowanceMs: ALLOWANCE_MS, observe, end: endBySignal };
