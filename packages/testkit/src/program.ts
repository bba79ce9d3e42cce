import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { onCleanUp } from "./clean-up.js";
import { cleanEnv } from "./environment.js";
import { waitFor } from "./wait-for.js";

/** The life limit of a server that a whole test file or benchmark uses. */
export const SERVER_LIFE_MS = 30 * 60_000;

/** Node's flag for a program that makes few requests, where to optimize the HTTP parser costs more than it saves. */
export const FEW_REQUESTS = "--liftoff-only";

export interface ProgramOptions {
  cwd?: string;
  /** Added to {@link cleanEnv}. */
  env?: NodeJS.ProcessEnv;
  /** Written to stdin, which is then closed. */
  input?: string | Uint8Array;
  /** The program gets SIGKILL after this long. Default: 100 s. */
  lifeMs?: number;
}

export interface Finished {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface RunningProgram {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
}

/** Starts a program with a clean environment and a hard life limit. Stdin stays open without `input`. */
export function startProgram(file: string, args: string[], options: ProgramOptions = {}): RunningProgram {
  const { cwd, env, input, lifeMs = 100_000 } = options;
  const child = spawn(file, args, { cwd, env: cleanEnv(env) });
  const lifeLimit = setTimeout(() => child.kill("SIGKILL"), lifeMs);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }
  // A program may exit without reading its input.
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (exitCode, signal) => resolve({ exitCode, signal, ...output }));
  }).finally(() => clearTimeout(lifeLimit));
  onCleanUp(() => child.kill("SIGKILL"));
  return { child, output, finished };
}

/** Runs a program to its end, as {@link startProgram} does, with stdin closed. */
export function runProgram(file: string, args: string[], options: ProgramOptions = {}): Promise<Finished> {
  return startProgram(file, args, { input: "", ...options }).finished;
}

/** Waits for a program's sign that it is ready, and fails with its output if it ends first. */
export async function untilItSays({ child, output, finished }: RunningProgram, words: string): Promise<void> {
  const said = (): string => output.stdout + output.stderr;
  const hasEnded = (): boolean => child.pid === undefined || child.exitCode !== null;
  await Promise.race([finished, waitFor(`"${words}"`, () => said().includes(words) || hasEnded())]);
  if (!said().includes(words)) throw new Error(`${child.spawnfile} ended early: ${said()}`);
}

/** Whether a process is running. A zombie is not, though signal 0 still reaches it. Linux only. */
export function isAlive(pid: number): boolean {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    return !"ZX".includes(stat.charAt(stat.lastIndexOf(")") + 2));
  } catch {
    return false;
  }
}
