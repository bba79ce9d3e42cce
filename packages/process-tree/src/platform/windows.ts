import { listWindowsProcesses, runSystemTool, windowsTool } from "@handrail/basics";
import { failedListing, NoListing } from "./no-listing.js";
import type { Platform, ProcessInfo, Tree } from "./types.js";

// PowerShell takes 2 to 5 s for a listing, and several times that on a busy machine.
const ALLOWANCE_MS = 60_000;

/**
 * Parses lines of id, parent id and start time. Windows has no groups and shows no environments, but a process
 * keeps its dead parent's id. Ids are reused quickly, so only one that started while the child lived is its own.
 */
export function parseProcessList(output: string, tree: Tree): ProcessInfo[] {
  return [...output.matchAll(/^(\d+) (\d+) (\d+)\r?$/gm)].map((row) => {
    const [pid, parent, started] = [Number(row[1]), Number(row[2]), Number(row[3])];
    const tagged = parent === tree.pid && started >= tree.startedAt && started <= (tree.exitedAt ?? started);
    return { pid, parent, group: 0, session: 0, started, alive: true, tagged };
  });
}

/** Windows: processes are listed by PowerShell and ended by `taskkill`, which has no gentle way for consoles. */
export const windows: Platform = {
  allowanceMs: ALLOWANCE_MS,
  endsDescendants: true,
  observe: (tree) => async () => {
    const processes = parseProcessList(await listWindowsProcesses(ALLOWANCE_MS).catch(failedListing), tree);
    if (processes.length === 0) throw new NoListing("PowerShell listed no process, not even itself.");
    return { processes, blurred: false };
  },
  async end(pid) {
    const ending = runSystemTool(
      windowsTool("taskkill.exe"),
      ["/PID", String(pid), "/T", "/F"],
      ALLOWANCE_MS,
    );
    // It fails for a process that is already gone, in the user's language. The next look tells.
    await ending.catch(() => {});
  },
};
