import type { WaitOptions } from "../api/options.js";
import type { CancelResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { catchUp } from "../host/recover.js";
import { cancelRun } from "../host/wait.js";
import { mayGoOnElsewhere } from "./elsewhere.js";
import { resumeRun } from "./resume.js";

/** Cancels a run that went on elsewhere after its host had ended. Gives `undefined` for any other run. */
export async function recallRun(
  host: Host,
  runId: string,
  options: WaitOptions,
): Promise<CancelResult | undefined> {
  if (host.live.done(runId)) return undefined;
  await catchUp(host);
  const run = await host.journal.find(runId);
  if (!run || !mayGoOnElsewhere(run)) return undefined;
  const signal = options.signal ?? host.closing.signal;
  const resumed = await host.track(resumeRun(host, runId, signal, { toCancel: true }));
  if (resumed.status === "failed") host.noticeOnce(resumed.error);
  const result = resumed.status === "started" ? await cancelRun(host, runId, options) : undefined;
  if (result && !mayGoOnElsewhere(run)) return result;
  host.noticeOnce(`Run ${runId} may go on elsewhere until its deadline, and leave refs on the remote.`);
  return { status: "requested" };
}
