import { runSystemTool } from "./system-tool.js";
import type { Platform, ProcessInfo, Tree } from "./types.js";

const ALLOWANCE_MS = 4000;
const LIST_PROCESSES =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { " +
  "'{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }";

// By full path, because Windows would prefer a program of the same name in the working directory.
const systemPath = (name: string): string => `${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${name}`;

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
  observe: (tree) => async () => {
    const powershell = systemPath("WindowsPowerShell\\v1.0\\powershell.exe");
    const args = ["-NoProfile", "-NonInteractive", "-Command", LIST_PROCESSES];
    return {
      processes: parseProcessList(await runSystemTool(powershell, args, ALLOWANCE_MS), tree),
      blurred: false,
    };
  },
  async end(pid) {
    const ending = runSystemTool(systemPath("taskkill.exe"), ["/PID", String(pid), "/T", "/F"], ALLOWANCE_MS);
    // It fails for a process that is already gone, in the user's language. The next look tells.
    await ending.catch(() => {});
  },
};
