import { delimiter, resolve } from "node:path";
import type { RunPlan } from "../arguments/run-plan.js";
import { randomBits } from "../platform/marks.js";
import { TAG_VARIABLE, type Tree } from "../platform/types.js";
import type { Encoding } from "../types.js";
import { commandEnv } from "./environment.js";
import { isExecutable, type MarkedLaunch, markedLaunch } from "./launcher.js";
import type { StartOptions } from "./starter.js";

/** All that is needed to start a child so that its tree can be found again. */
interface Start {
  tree: Tree;
  file: string;
  args: readonly string[];
  options: StartOptions;
}

/** Gives a run its tag and mark, and works out how to spawn it. */
export async function prepareStart<E extends Encoding>(plan: RunPlan<E>): Promise<Start> {
  const tag = `handrail-${process.pid}-${randomBits().toString(16).padStart(13, "0")}`;
  const launch = await chooseLaunch(plan, tag);
  const ownsSession = !plan.terminal && process.platform !== "win32";
  // The tags of the runs around us are passed on even if the caller gave a whole new environment.
  const tags = `${process.env[TAG_VARIABLE] ?? ""} ${tag}`.trimStart();
  const output = plan.terminal ? "inherit" : "pipe";
  const noInput = plan.terminal ? "inherit" : "ignore";
  return {
    tree: { tag, mark: launch?.mark, ownsSession, startedAt: Date.now() },
    file: launch?.file ?? plan.file,
    args: launch ? [...launch.args, plan.file, ...plan.args] : plan.args,
    options: {
      cwd: plan.cwd,
      env: { ...(plan.env ?? commandEnv()), [TAG_VARIABLE]: tags },
      argv0: launch?.argv0,
      detached: ownsSession,
      windowsHide: !plan.terminal,
      windowsVerbatimArguments: plan.verbatim,
      stdio: [plan.input === undefined ? noInput : "pipe", output, output],
    },
  };
}

async function chooseLaunch<E extends Encoding>(
  plan: RunPlan<E>,
  tag: string,
): Promise<MarkedLaunch | undefined> {
  // Keeping leftovers is the cheap way to run a trusted program, and a launcher adds a third to a spawn.
  if (plan.leftovers === "keep") return undefined;
  // A launcher's complaint is not seen on a terminal and comes too late for onSpawn, so Node is left to report it.
  if ((plan.terminal || plan.onSpawn) && !(await canBeFound(plan))) return undefined;
  return markedLaunch(tag);
}

async function canBeFound<E extends Encoding>({
  file,
  cwd = ".",
  env = process.env,
}: RunPlan<E>): Promise<boolean> {
  const folders = file.includes("/") ? [""] : (env.PATH?.split(delimiter) ?? []);
  const found = await Promise.all(folders.map((folder) => isExecutable(resolve(cwd, folder, file))));
  return found.includes(true);
}
