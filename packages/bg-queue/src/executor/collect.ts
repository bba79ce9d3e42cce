import { messageOf } from "@handrail/basics";
import { decisive, type Report } from "../job.js";
import { pause, withRetries } from "../retry.js";
import { withoutPassword } from "../secrets.js";
import { type QueuedRun, remark } from "./queued-run.js";
import type { Ticket } from "./ticket.js";

/** A worker that finds its job gone stops the run and pushes the work. We look for that once a second, this often. */
const LOOKS_FOR_LATE_WORK = 10;

/** Fetches what the workers have pushed. */
export function fetchReports({ refs }: QueuedRun, { start }: Ticket, signal: AbortSignal): Promise<Report[]> {
  return withRetries(async () => refs.fetch(await refs.list(signal), start, signal), signal);
}

/** The same for a job that Redis has lost, whose worker may be about to push. */
export async function awaitReports(run: QueuedRun, ticket: Ticket, signal: AbortSignal): Promise<Report[]> {
  for (let looks = 1; ; looks++) {
    const reports = await fetchReports(run, ticket, signal);
    if (reports.length > 0 || looks === LOOKS_FOR_LATE_WORK) return reports;
    await pause(1000, signal);
  }
}

/** Puts the work that counts into the run's worktree, as if it had been done there. It can be repeated. */
export async function mergeIntoWorktree({ git, top }: QueuedRun, reports: Report[]): Promise<void> {
  const { work } = decisive(reports) ?? {};
  if (!work) return;
  const options = { cwd: top, onParentDeath: "finish" } as const;
  const merge = ["merge", "--quiet", "--ff-only", "--no-verify-signatures", "--no-autostash", work];
  await git(["-c", "maintenance.auto=false", ...merge], options);
  // A save keeps the commits that HEAD has visited, on the run's `strayRef`.
  const others = reports.flatMap((each) => [each.work, each.strays]).filter((id) => id && id !== work);
  const input = [...others, work].map((id) => `start\nupdate HEAD ${id}\ncommit\n`).join("");
  if (others.length > 0) await git(["update-ref", "--stdin"], { ...options, input });
}

/** Removes the run's refs from the remote and its job from the queue. The work is safe, so a failure is only logged. */
export async function cleanUp(run: QueuedRun): Promise<void> {
  const { context, link, refs, url } = run;
  const stays = (what: string) => (error: unknown) =>
    remark(run, `Could not remove ${what}: ${messageOf(error)}`);
  await Promise.all([
    withRetries(async () => refs.delete(await refs.list())).catch(
      stays(`${refs.folder}* from ${withoutPassword(url)}`),
    ),
    withRetries(() => link.queue.remove(context.runId)).catch(stays("the job from the queue")),
  ]);
}
