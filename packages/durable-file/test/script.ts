import { type RunningProgram, startProgram, waitFor } from "@handrail/testkit";

/** The address of the built package, for a child process to import. */
export const DIST: string = new URL("../dist/index.js", import.meta.url).href;

/** Runs `code` in a new Node process, with the built package as `durable`. `shell` runs first, as for a `ulimit`. */
export function startScript(code: string, cwd: string, shell = ":"): RunningProgram {
  const source = `import * as durable from "${DIST}"; import * as fs from "node:fs";\n${code}`;
  const node = [process.execPath, "--input-type=module", "-e", source];
  return startProgram("sh", ["-c", `${shell}; exec "$@"`, "sh", ...node], { cwd });
}

/** Starts a process that holds the lock of `file` in `cwd` until its stdin closes. */
export async function startHolder(cwd: string): Promise<RunningProgram> {
  const code = `await durable.withLock("file", () => new Promise((done) => {
    process.stdin.on("end", done).resume();
    console.log("held");
  }));`;
  const holder = startScript(code, cwd);
  await waitFor("the lock to be held", () => holder.output.stdout.includes("held"));
  return holder;
}

/** Sends SIGKILL and waits for the end. */
export async function kill(program: RunningProgram): Promise<void> {
  program.child.kill("SIGKILL");
  await program.finished;
}
