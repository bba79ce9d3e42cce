import { exists } from "@handrail/basics";
import { type RunResult, runProcess } from "@handrail/process-tree";
import { SECRET_NAMES } from "../settings/settings.js";

/** Where commands run. A sandbox or a remote machine can stand in for the local one. */
export interface Shell {
  /** Whether its commands can reach this machine's files. */
  local: boolean;
  /** Runs a command to its end with stdin closed. Past `maxOutputBytes`, a stream keeps its head and tail. */
  run(
    command: string,
    options: { cwd: string; timeoutMs: number; maxOutputBytes: number; signal: AbortSignal },
  ): Promise<RunResult>;
}

/** Nobody is there to type a password or close an editor. */
const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };

/** This machine's shell. Its commands get `env` without the model keys and the bot token. */
export function localShell(env: NodeJS.ProcessEnv = process.env): Shell {
  return {
    local: true,
    async run(command, options) {
      const harmless = Object.entries(env).filter(([name]) => !SECRET_NAMES.includes(name));
      const childEnv = { ...Object.fromEntries(harmless), ...UNATTENDED };
      return runProcess(await findShell(), ["-c", command], { ...options, env: childEnv });
    },
  };
}

/** Models write bash. On Windows it comes with git. */
async function findShell(): Promise<string> {
  if (process.platform === "win32") return "bash";
  return (await exists("/bin/bash")) ? "/bin/bash" : "/bin/sh";
}
