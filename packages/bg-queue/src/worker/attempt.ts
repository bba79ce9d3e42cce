import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { fault, messageOf, unlessMissing } from "@handrail/basics";
import { BackgroundRuns, type Execute, type RunInfo, type RunResult } from "@handrail/bg-isolation";
import { type Ending, type Report, VERSION } from "../job.js";
import { withRetries } from "../retry.js";
import { Clone, type Source } from "./clone.js";
import type { Settings } from "./options.js";

/** What an attempt's journal keeps, so that its work can be delivered after a crash. */
export interface Label extends Source {
  attempt: number;
}

/** One try at a job: a bg-isolation run with a state directory of its own, which goes once the work is pushed. */
export interface Attempt {
  dir: string;
  runs: BackgroundRuns<Label>;
}

/** Makes the folder for an attempt that works in `cwd`. */
export async function newAttempt(
  { stateDir, notice }: Settings,
  runId: string,
  host: { cwd: string; env: NodeJS.ProcessEnv; execute: Execute<Label> },
): Promise<Attempt> {
  for (const folder of [join(stateDir, "attempts"), host.cwd])
    await mkdir(folder, { recursive: true, mode: 0o700 });
  const dir = await mkdtemp(join(stateDir, "attempts", `${runId}-`));
  return { dir, runs: new BackgroundRuns({ ...host, stateDir: dir, onNotice: notice }) };
}

/** Pushes an ended attempt's work and report, and only then deletes them here. If it throws, the work stays. */
export async function deliver(
  { dir, runs }: Attempt,
  run: RunResult<Label>,
  clone: Clone,
  ending: Ending,
): Promise<void> {
  const { start, attempt, remote } = run.meta as Label;
  const commitOf = (ref: string | undefined) =>
    ref && clone.git(["rev-parse", "--verify", `${ref}^{commit}`]);
  const saved = run.canApply ? (run.ref ?? (run.branch && `refs/heads/${run.branch}`)) : undefined;
  const work = (await commitOf(saved)) ?? start;
  const report = { ...ending, version: VERSION, start, attempt, work, strays: await commitOf(run.strayRef) };
  const isPushed = await withRetries(() => pushUnlessOver(clone, report)).catch((error: unknown) => {
    throw fault(
      "REMOTE_UNREACHABLE",
      `The worker cannot push to ${remote}: ${messageOf(error)}\n${whereIs(run, clone)}`,
    );
  });
  if (!isPushed && (work !== start || run.strayRef)) {
    throw fault("RUN_OVER", `The run ended before this work could be pushed. ${whereIs(run, clone)}`);
  }
  // A folder that outlasts its run holds more than a commit can, unless its worker was killed.
  if (run.worktreePath && (run.note || run.status !== "interrupted")) return;
  if ((await runs.discard(run.runId)).status === "discarded") await rm(dir, { recursive: true, force: true });
}

/** False if the machine that sent the run has given it up, and will fetch nothing more. */
async function pushUnlessOver({ refs }: Clone, report: Report): Promise<boolean> {
  try {
    await refs.pushReport(report);
    return true;
  } catch (error) {
    if (refs.isOpen(await refs.list(), report.start)) throw error;
    return false;
  }
}

/** Delivers what killed workers left in the state directory: all of it, or that of one run. Never rejects. */
export async function salvage(settings: Settings, runId = ""): Promise<void> {
  const folder = join(settings.stateDir, "attempts");
  const fail = (error: unknown): void => settings.notice(`Left over in ${folder}: ${messageOf(error)}`);
  const names = (await unlessMissing(readdir(folder)).catch(fail)) ?? [];
  for (const name of names.filter((each) => each.startsWith(runId))) {
    const dir = join(folder, name);
    const runs = new BackgroundRuns<Label>({ cwd: dir, stateDir: dir, onNotice: settings.notice });
    await salvageOne({ dir, runs }, settings).catch(fail);
    await runs.close();
  }
}

async function salvageOne(attempt: Attempt, settings: Settings): Promise<void> {
  const { runs, dir } = attempt;
  const [found] = await runs.list({ all: true });
  if (!found?.meta || found.status === "queued" || found.status === "running") return;
  if (found.discarded) return rm(dir, { recursive: true, force: true });
  // This saves the folder.
  await runs.diff(found.runId);
  const run = (await runs.wait(found.runId)) as RunResult<Label>;
  await deliver(attempt, run, new Clone(found.meta, settings), endingOfAttempt(run));
}

/** How an attempt ended, in words for the machine that sent it. */
export function endingOfAttempt({ status, summary, error }: RunResult): Ending {
  if (status === "interrupted")
    return { status, error: "The run's worker was stopped before the run had ended." };
  return { status, summary, error: status === "cancelled" ? undefined : error };
}

function whereIs({ branch, ref, strayRef, worktreePath }: RunInfo, clone: Clone): string {
  const places = [ref ?? branch, strayRef, worktreePath].filter(Boolean).join(", ");
  return places
    ? `Its work stays on ${hostname()}, in the repository ${clone.dir}: ${places}`
    : "It changed nothing.";
}
