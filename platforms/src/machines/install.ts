import { existsSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "@handrail/durable-file";
import { runProcess } from "@handrail/process-tree";
import { TEMP_ROOT } from "@handrail/testkit";
import { SET_UP_MS } from "../suite.js";

/** Keeps what has been fetched and compiled, for the next run. */
export const CACHE: string = join(TEMP_ROOT, "handrail-platforms");

/** Runs a step of a set-up with the machine's own settings for its registries, one step at a time. */
export async function setUp(file: string, ...args: string[]): Promise<void> {
  const env = { ...process.env, HOME: process.env.TESTKIT_REAL_HOME, DEBIAN_FRONTEND: "noninteractive" };
  const run = () => runProcess(file, args, { env, timeoutMs: SET_UP_MS, maxOutputBytes: 4000 });
  const { exitCode, stdout, stderr, error } = await withLock(join(CACHE, "set-up"), run, {
    timeoutMs: SET_UP_MS,
  });
  if (exitCode !== 0)
    throw new Error(`${file} ${args.join(" ")} failed.\n${error?.message ?? stdout + stderr}`);
}

/** Installs those of these Debian packages that are missing. */
export async function debianPackages(...names: string[]): Promise<void> {
  if ((await runProcess("dpkg", ["--status", ...names])).exitCode === 0) return;
  await setUp("apt-get", "update");
  await setUp(
    "apt-get",
    "-o",
    "DPkg::Lock::Timeout=300",
    "install",
    "-y",
    "--no-install-recommends",
    ...names,
  );
}

/** The folder that holds a program from conda-forge. */
export async function condaProgram(name: string, version: string): Promise<string> {
  const prefix = join(CACHE, `${name}-${version}`);
  if (!existsSync(join(prefix, "bin", name))) {
    const where = ["--root-prefix", join(CACHE, "mamba"), "--prefix", prefix];
    await setUp("micromamba", "create", "-y", ...where, "-c", "conda-forge", `${name}=${version}`);
  }
  return join(prefix, "bin");
}
