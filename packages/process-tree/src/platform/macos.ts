import { endBySignal } from "./signals.js";
import { runSystemTool } from "./system-tool.js";
import { type Platform, type ProcessInfo, WATCHDOG_NAME } from "./types.js";

const ALLOWANCE_MS = 2000;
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

/** macOS and the BSDs: processes are read from `ps`, with the flag that makes it show their environments. */
export function psPlatform(environmentFlag: string): Platform {
  const args = ["-A", "-ww", environmentFlag, ...COLUMNS];
  return {
    allowanceMs: ALLOWANCE_MS,
    observe: (tree) => async () => {
      const listed = parsePs(await runSystemTool("/bin/ps", args, ALLOWANCE_MS), tree.tag);
      // It always lists at least itself, so this is a format that we cannot read, and no proof of an empty tree.
      if (listed.length === 0) throw new Error("The output of ps could not be read.");
      return { processes: listed.filter(({ pid }) => pid !== process.pid), blurred: false };
    },
    end: endBySignal,
  };
}
