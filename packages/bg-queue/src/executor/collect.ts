import { messageOf } from "@handrail/basics";
import { decisive, type Report } from "../job.js";
import { pause, persistently } from "../retry.js";
import { withoutPassword } from "../secrets.js";
import type { Ticket } from "./ticket.js";
import { remark, type Trip } from "./trip.js";

/** A worker that finds its job gone stops the run and pushes the work. This many seconds are left to it for that. */
const STRAGGLER_LOOKS = 10;

/** Fetches what the workers have pushed. */
export function fetchReports({ refs }: Trip, { start }: Ticket, signal: AbortSignal): Promise<Report[]> {
  return persistently(async () => refs.fetch(await refs.list(signal), start, signal), signal);
}

/** The same for a job that Redis has lost, whose worker may be about to push. */
export async function awaitReports(trip: Trip, ticket: Ticket, signal: AbortSignal): Promise<Report[]> {
  for (let looks = 1; ; looks++) {
    const reports = await fetchReports(trip, ticket, signal);
    if (reports.length > 0 || looks === STRAGGLER_LOOKS) return reports;
    await pause(1000, signal);
  }
}

/** Puts the work that counts into the run's worktree, as if it had been done there. It can be repeated. */
export async function bringHome({ git, top }: Trip, reports: Report[]): Promise<void> {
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
export async function cleanUp(trip: Trip): Promise<void> {
  const { context, link, refs, url } = trip;
  const stays = (what: string) => (error: unknown) =>
    remark(trip, `Could not remove ${what}: ${messageOf(error)}`);
  await Promise.all([
    persistently(async () => refs.delete(await refs.list())).catch(
      stays(`${refs.folder}* from ${withoutPassword(url)}`),
    ),
    persistently(() => link.queue.remove(context.runId)).catch(stays("the job from the queue")),
  ]);
}
