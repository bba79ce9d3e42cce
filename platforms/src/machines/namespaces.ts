import { join } from "node:path";
import { type Finished, onCleanUp, runProgram, startProgram, tmpWorkspace, waitFor } from "@handrail/testkit";
import { LIFE_MS, type Machine } from "../suite.js";
import { debianPackages } from "./install.js";

const HOUR_MS = 3_600_000;

/** Runs a command inside. */
type Enter = (command: string[], env?: NodeJS.ProcessEnv) => Promise<Finished>;

/**
 * Makes private namespaces for mounts, processes and a network of loopback alone, and runs shell code in them.
 * They end at clean-up, with all that runs in them.
 */
export async function isolate(script: string, env: NodeJS.ProcessEnv = {}): Promise<Enter> {
  if (process.getuid?.() !== 0)
    throw new Error("This test mounts disks in a namespace of its own, so it needs root.");
  await debianPackages("iproute2");
  const flags = ["--mount", "--net", "--pid", "--kill-child", "--mount-proc"];
  const code = `ip link set lo up\n${script}\necho isolated; cat`;
  const { child, output, finished } = startProgram("unshare", [...flags, "sh", "-ec", code], {
    env,
    lifeMs: HOUR_MS,
  });
  onCleanUp(async () => {
    child.stdin.end();
    await finished;
  });
  await waitFor(
    "the namespaces",
    () => output.stdout.includes("isolated") || child.exitCode !== null,
    LIFE_MS,
  );
  if (child.exitCode !== null) throw new Error(`The set-up failed.\n${(await finished).stderr}`);
  const of = `/proc/${child.pid}/ns`;
  const inside = [`--mount=${of}/mnt`, `--net=${of}/net`, `--pid=${of}/pid_for_children`];
  return (command, extra) =>
    runProgram("nsenter", [...inside, ...command], { env: { ...env, ...extra }, lifeMs: LIFE_MS });
}

/** This Linux, as changed by shell code that runs in private namespaces. */
export async function changedLinux(script: string, env: NodeJS.ProcessEnv = {}): Promise<Machine> {
  const folder = tmpWorkspace("machine");
  const enter = await isolate(script, env);
  return { folder, runNode: (file, args) => enter([process.execPath, join(folder, file), ...args]) };
}
