import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type Finished,
  type ProgramOptions,
  type Repo,
  type RunningProgram,
  runProgram,
  startOnTerminal,
  tmpRepo,
  tmpWorkspace,
} from "@handrail/testkit";

export const BIN = fileURLToPath(new URL("../bin/handrail.js", import.meta.url));

/** Runs the built command in `cwd`. */
export function handrail(cwd: string, args: string[], options: ProgramOptions = {}): Promise<Finished> {
  return runProgram(process.execPath, [BIN, ...args], { cwd, ...options });
}

/** Runs a command with `--json`, and parses what it prints. */
export async function handrailJson<T = Record<string, unknown>>(cwd: string, ...args: string[]): Promise<T> {
  const [name = "", ...rest] = args;
  const { stdout, stderr } = await handrail(cwd, [name, "--json", ...rest]);
  if (stdout === "") throw new Error(`handrail ${name} printed no JSON: ${stderr}`);
  return JSON.parse(stdout) as T;
}

/** Starts the command on a real terminal. */
export function onTerminal(cwd: string, args: string[]): RunningProgram {
  return startOnTerminal(process.execPath, [BIN, ...args], { cwd });
}

/** Sends one event to `handrail hook`, from a folder that is not the project, as some hosts do. */
export function sendEvent(host: string, payload: object, ...args: string[]): Promise<Finished> {
  return handrail(tmpWorkspace("elsewhere"), ["hook", host, ...args], { input: JSON.stringify(payload) });
}

/** A checkout in which the person has staged, unstaged and untracked work. */
export function dirtyRepo(): Repo {
  const repo = tmpRepo({ "app.txt": "one\ntwo\nthree\n", "staged.txt": "old\n", "sub/lib.txt": "lib\n" });
  repo.write({ "app.txt": "ONE\ntwo\nthree\n", "staged.txt": "new\n", "notes.txt": "mine\n" });
  repo.git("add", "staged.txt");
  return repo;
}

/** What `git status` shows in a {@link dirtyRepo}. */
export const PERSONS_WORK = [" M app.txt", "M  staged.txt", "?? notes.txt"];

/** A PATH on which `name` is this shell script. */
export function pathWith(name: string, script: string): string {
  const dir = tmpWorkspace("bin");
  writeFileSync(join(dir, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return `${dir}:${process.env.PATH}`;
}
