import { fileURLToPath } from "node:url";
import { type RunningProgram, startProgram } from "@handrail/testkit";
import type { StartOptions } from "../../src/index.js";

/** What the host in `fixtures/host.mjs` is to do. */
interface HostScript {
  cwd: string;
  stateDir: string;
  start?: StartOptions[];
  concurrency?: number;
  /** Whether each run keeps going after its shell command. */
  hang?: boolean;
  scheduler?: boolean;
  /** Kills the host as soon as this event is in the journal. */
  dieAfter?: string;
}

/** Starts a host in a process of its own. It prints each run's result as a line of JSON. */
export function startHost(
  script: HostScript,
  env: NodeJS.ProcessEnv = {},
  launcher: string[] = [],
): RunningProgram {
  const file = fileURLToPath(new URL("../fixtures/host.mjs", import.meta.url));
  const [program = "", ...args] = [...launcher, process.execPath, file, JSON.stringify(script)];
  return startProgram(program, args, { env });
}

/** Sends SIGKILL, and waits until the host is gone. */
export async function kill(host: RunningProgram): Promise<void> {
  host.child.kill("SIGKILL");
  await host.finished;
}
