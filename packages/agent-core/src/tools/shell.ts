import { commandEnv, type RunResult, runProcess } from "@handrail/process-tree";
import { SECRET_NAMES } from "../settings/settings.js";
import { findBash } from "./commands/find-bash.js";

/** How one command is run. */
export interface ShellOptions {
  cwd: string;
  timeoutMs: number;
  /** Past this, a stream keeps its head and tail. */
  maxOutputBytes: number;
  signal: AbortSignal;
  /** Added to the environment. */
  variables?: Record<string, string>;
  /** Gets all output as it comes. */
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

/** Where commands run. A sandbox or a remote machine can stand in for the local one. */
export interface Shell {
  /** Whether its commands can reach this machine's files. */
  local: boolean;
  /** Runs a command to its end with stdin closed. */
  run(command: string, options: ShellOptions): Promise<RunResult>;
}

/** Nobody is there to type a password or close an editor. */
const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };

const PLAIN_COMMAND = /^[\w ./:=@-]{1,2000}$/;

const NO_BASH = "\n[There is no bash here, so this ran in /bin/sh. Write POSIX sh.]";

/** `env` without the model keys, the bot token, and the variables that point git at a repository. */
export function envWithoutSecrets(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(commandEnv(env)).filter(([name]) => !SECRET_NAMES.includes(name)));
}

/** This machine's shell. Its commands get no secret of `env`. */
export function localShell(env: NodeJS.ProcessEnv = process.env): Shell {
  return {
    local: true,
    async run(command, { variables, ...options }) {
      const childEnv = { ...envWithoutSecrets(env), ...UNATTENDED, ...variables };
      const bash = await findBash(env);
      if (process.platform === "win32") return runOnWindows(bash, command, { ...options, env: childEnv });
      const result = await runProcess(bash ?? "/bin/sh", ["-c", command], { ...options, env: childEnv });
      return bash || !result.exitCode ? result : { ...result, stderr: result.stderr + NO_BASH };
    },
  };
}

/** Git's bash halves the backslashes of an argument and cuts a long one, but takes a variable as it is. */
function runOnWindows(
  bash: string | undefined,
  command: string,
  options: ShellOptions & { env: NodeJS.ProcessEnv },
): Promise<RunResult> {
  if (!bash) throw new Error("Found no bash to run commands in. Install Git for Windows, which brings one.");
  // bash then becomes the program, and spares a fork, which is slow there.
  if (PLAIN_COMMAND.test(command)) return runProcess(bash, ["-c", command], options);
  const env = { ...options.env, HANDRAIL_COMMAND: command };
  return runProcess(bash, ["-c", 'eval "unset HANDRAIL_COMMAND; $HANDRAIL_COMMAND"'], { ...options, env });
}
