import type { ChildProcess } from "node:child_process";
import { startShell } from "./start-shell.js";

// The pipes do not block, so cat fails when one is empty and succeeds only at its end.
const SCRIPT = `read -r _ && exit
drain() { tries=$2; until cat <&"$1" || [ $((tries -= 1)) -lt 0 ]; do sleep 0.1; done; }
drain 3 "$1" & drain 4 "$1"`;

/**
 * Has a shell take over reading a child's output if we die, so that the child's next write does not end it with
 * SIGPIPE. Returns the function that dismisses the shell. The streams are left paused.
 */
export function holdOutput({ stdout, stderr }: ChildProcess, timeoutMs: number): () => void {
  if (!stdout || !stderr || process.platform === "win32") return () => {};
  const shell = startShell(SCRIPT, [String(Math.ceil(timeoutMs / 100))], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ["pipe", "ignore", "ignore", stdout, stderr],
  });
  return () => shell?.stdin?.end("\n");
}
