import { type ProgramOptions, type Repo, type RunningProgram, startProgram } from "@handrail/testkit";

const DIST = new URL("../../dist/index.js", import.meta.url).href;

/** Node's arguments for a script that has `guard`, on its working folder, and `fs`. */
export function guardScript(id: string, body: string): string[] {
  const script = `
    import fs from "node:fs";
    import { GitCommitGuard } from ${JSON.stringify(DIST)};
    setTimeout(() => process.exit(99), 90_000).unref();
    const guard = new GitCommitGuard(".", { id: ${JSON.stringify(id)} });
    ${body}`;
  return ["--input-type=module", "-e", script];
}

/** Runs a script with a guard in another process. */
export function startGuard(
  repo: Repo,
  id: string,
  body: string,
  options: ProgramOptions = {},
): RunningProgram {
  return startProgram(process.execPath, guardScript(id, body), { cwd: repo.dir, ...options });
}

/** The same, to its end, which must be a good one. Returns what it printed. */
export async function runGuard(
  repo: Repo,
  id: string,
  body: string,
  options: ProgramOptions = {},
): Promise<string> {
  const { exitCode, stdout, stderr } = await startGuard(repo, id, body, { input: "", ...options }).finished;
  if (exitCode !== 0) throw new Error(`The guard's process ended with ${exitCode}: ${stderr}`);
  return stdout.trim();
}

/** Makes the process kill itself just before its `point`th change to the disk or start of a program. */
export const dieAt = (point: number): string => `
  import childProcess from "node:child_process";
  import { syncBuiltinESMExports } from "node:module";
  let left = ${point};
  for (const [module, name] of [[fs.promises, "rename"], [fs.promises, "rm"], [childProcess, "spawn"]]) {
    const real = module[name];
    module[name] = (...args) => (--left === 0 && process.kill(process.pid, "SIGKILL"), real(...args));
  }
  syncBuiltinESMExports();`;
