import { listWindowsProcesses, runSystemTool } from "@handrail/basics";
import type { OwnerStatus } from "./owner.js";

const TIMEOUT_MS = 20_000;
/** Covers a clock that was adjusted a little, and a file time that FAT has cut to two seconds. */
const SLACK_MS = 3000;
/** A waiter asks four times a second. */
const REMEMBER_MS = 10_000;

const answers = new Map<string, Promise<OwnerStatus>>();

/** Whether the process that has `pid` now is one that had started by a time. For systems without /proc. */
export function askAbout(pid: number, startedBy: number): Promise<OwnerStatus> {
  const key = `${pid} ${startedBy}`;
  const known = answers.get(key);
  if (known) return known;
  const answer = judge(pid, startedBy).finally(() =>
    setTimeout(() => answers.delete(key), REMEMBER_MS).unref(),
  );
  answers.set(key, answer);
  return answer;
}

async function judge(pid: number, startedBy: number): Promise<OwnerStatus> {
  // The tool cannot start in a sandbox, and fails for a process that has just ended.
  const found = await (process.platform === "win32" ? askWindows : askPs)(pid).catch(() => undefined);
  if (!found || Number.isNaN(found.startedAt)) return "unknown";
  return found.isZombie || found.startedAt > startedBy + SLACK_MS ? "dead" : "alive";
}

interface Found {
  startedAt: number;
  isZombie: boolean;
}

async function askPs(pid: number): Promise<Found> {
  const row = await runSystemTool("/bin/ps", ["-o", "stat=", "-o", "lstart=", "-p", String(pid)], TIMEOUT_MS);
  const [, state = "", started] = /^\s*(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4})/.exec(row) ?? [];
  return { startedAt: Date.parse(`${started} UTC`), isZombie: state.startsWith("Z") };
}

async function askWindows(pid: number): Promise<Found> {
  const rows = await listWindowsProcesses(TIMEOUT_MS, pid);
  return { startedAt: Number(new RegExp(`^${pid} \\d+ (\\d+)`, "m").exec(rows)?.[1]), isZombie: false };
}
