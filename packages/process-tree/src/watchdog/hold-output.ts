import { type ChildProcess, spawn } from "node:child_process";
import { WATCHDOG_NAME } from "../platform/types.js";

// The pipes do not block, so cat fails when one is empty and succeeds only at its end.
const SCRIPT = `printf %s "$0" >/proc/self/comm
read -r _ && exit
drain() { tries=$2; until cat <&"$1" || [ $((tries -= 1)) -lt 0 ]; do sleep 0.1; done; }
drain 3 "$1" & drain 4 "$1"`;

/**
 * Has a shell take over reading a child's output if we die, so that the child's next write does not end it with
 * SIGPIPE. Returns the function that dismisses the shell. The streams are left paused.
 */
export function holdOutput({ stdout, stderr }: ChildProcess, timeoutMs: number): () => void {
  if (!stdout || !stderr || process.platform === "win32") return () => {};
  const shell = spawn("/bin/sh", ["-c", SCRIPT, WATCHDOG_NAME, String(Math.ceil(timeoutMs / 100))], {
    argv0: WATCHDOG_NAME,
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore", stdout, stderr],
  });
  // Without the shell the run is the same for as long as we live.
  for (const emitter of [shell, shell.stdin]) emitter?.on("error", () => {});
  return () => shell.stdin?.end("\n");
}
