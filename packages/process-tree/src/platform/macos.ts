import { probeProcess, runSystemTool } from "@handrail/basics";
import { failedListing, NoListing } from "./no-listing.js";
import { endBySignal } from "./signals.js";
import { type Platform, type ProcessInfo, type Tree, WATCHDOG_NAME } from "./types.js";

const ALLOWANCE_MS = 20_000;
const COLUMNS = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;

const SHOWN_ENVIRONMENT = / (PATH|HOME|HANDRAIL_TREE|XPC_SERVICE_NAME)=/;
/** macOS starts these by itself all day long. */
const SYSTEM_SERVICE = /^\/(System|Library\/Apple|usr\/libexec|usr\/sbin)\//;
// `ps` cuts a start time to whole seconds, and may reckon it from a boot time that is cut too.
const START_SLACK_MS = 2000;

/** Parses the output of `ps`. It shows no session ids, so a process group stands in for a session. */
export function parsePs(output: string, tag: string): (ProcessInfo & { command: string })[] {
  return [...output.matchAll(ROW)].map(([, pid, parent, group, state = "", started = "", command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    started: Date.parse(`${started} UTC`),
    alive: !state.startsWith("Z"),
    tagged: command.includes(tag),
    name: command.startsWith(WATCHDOG_NAME) ? WATCHDOG_NAME : undefined,
    command,
  }));
}

/** Whether a process is an orphan from the tree's time whose environment, and so whose tag, is not shown. */
export function mayHideTag(
  { parent, started, name, command }: ProcessInfo & { command: string },
  tree: Tree,
): boolean {
  if (parent !== 1 || started < tree.startedAt - START_SLACK_MS || name === WATCHDOG_NAME) return false;
  return !SHOWN_ENVIRONMENT.test(command) && !SYSTEM_SERVICE.test(command);
}

/**
 * macOS and the BSDs: processes are read from `ps`, with the flag that makes it show their environments. macOS
 * `hidesSome`: those of Apple's own programs, such as `/bin/bash` and `sleep`.
 */
export function psPlatform(environmentFlag: string, { hidesSome = false } = {}): Platform {
  const args = ["-A", "-ww", environmentFlag, ...COLUMNS];
  return {
    allowanceMs: ALLOWANCE_MS,
    observe: (tree) => async () => {
      const listed = parsePs(
        await runSystemTool("/bin/ps", args, ALLOWANCE_MS).catch(failedListing),
        tree.tag,
      );
      // It always lists at least itself, so this is a format that we cannot read, and no proof of an empty tree.
      if (listed.length === 0) throw new NoListing("The output of ps could not be read.");
      // Another user's process refuses the probe.
      for (const info of listed)
        info.suspect = hidesSome && mayHideTag(info, tree) && probeProcess(info.pid) === "reached";
      return { processes: listed.filter(({ pid }) => pid !== process.pid), blurred: false };
    },
    end: endBySignal,
  };
}
