import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { TAG_VARIABLE, WATCHDOG_NAME } from "../platform/types.js";

const NAME_ITSELF = 'printf %s "$0" >/proc/self/comm';

/**
 * Starts a shell that waits on its stdin for our death. If it cannot start, that is no error: runs are still
 * bounded for as long as we live, and the next one tries again.
 */
export function startShell(
  script: string,
  args: string[],
  options: Pick<SpawnOptions, "env" | "stdio">,
): ChildProcess | undefined {
  let shell: ChildProcess;
  try {
    // In its own session, it is spared by whatever kills our process group.
    // BusyBox is a shell only if its argv0 ends in "sh".
    const apart = { argv0: `${WATCHDOG_NAME}/sh`, cwd: "/", detached: true };
    shell = spawn("/bin/sh", ["-c", `${NAME_ITSELF}\n${script}`, WATCHDOG_NAME, ...args], {
      ...apart,
      ...options,
      env: { ...options.env, [TAG_VARIABLE]: process.env[TAG_VARIABLE] },
    });
  } catch {
    return undefined;
  }
  // A broken pipe means that the shell is gone, which its exit reports.
  for (const emitter of [shell, shell.stdin]) emitter?.on("error", () => {});
  shell.unref();
  return shell.pid === undefined ? undefined : shell;
}
