import { endBySignal } from "./signals.js";
import { runSystemTool } from "./system-tool.js";
import { type Platform, type ProcessInfo, WATCHDOG_NAME } from "./types.js";

const ALLOWANCE_MS = 2000;
const WITH_ENVIRONMENT = process.platform === "darwin" ? "-E" : "-e";
const COLUMNS = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;

/** Parses the output of `ps`. It shows no session ids, so a process group stands in for a session. */
export function parsePs(output: string, tag: string): ProcessInfo[] {
  return [...output.matchAll(ROW)].map(([, pid, parent, group, state = "", started = "", command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    started: Date.parse(started),
    alive: !state.startsWith("Z"),
    tagged: command.includes(tag),
    name: command.startsWith(WATCHDOG_NAME) ? WATCHDOG_NAME : undefined,
  }));
}

/** macOS: processes and their environments are read from `ps`. */
export const macos: Platform = {
  allowanceMs: ALLOWANCE_MS,
  observe: (tree) => async () => {
    const output = await runSystemTool("/bin/ps", ["-A", "-ww", WITH_ENVIRONMENT, ...COLUMNS], ALLOWANCE_MS);
    return { processes: parsePs(output, tree.tag).filter(({ pid }) => pid !== process.pid), blurred: false };
  },
  end: endBySignal,
};
