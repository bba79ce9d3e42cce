import { stat } from "node:fs/promises";
import { messageOf, unlessMissing } from "@handrail/basics";
import type { StartResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import type { Run } from "../journal/run.js";
import { childSite } from "./child-site.js";
import { enqueue, recordEnd } from "./lifecycle.js";
import type { Order, Site } from "./site.js";

/** The core of every start: records a run and queues it for the given folder. It knows no git. */
export async function runBackgroundInPlace(
  host: Host,
  order: Order,
  site: Site = { cwd: host.cwd },
): Promise<StartResult> {
  if (!(await unlessMissing(stat(order.cwd)))?.isDirectory()) {
    return failStart(host, order, `The workspace ${order.cwd} is not a folder.`);
  }
  return record(host, order, order.inside ? childSite(host, site, order.inside) : site);
}

/** The answer to a start that cannot go ahead. A schedule has no caller to read it, so its failure goes to the inbox. */
export async function failStart(host: Host, order: Order, error: string): Promise<StartResult> {
  if (!order.fire) return { status: "failed", error };
  return record(host, order, { cwd: order.cwd, open: () => Promise.reject(new Error(error)) });
}

async function record(host: Host, { signal, inside, ...order }: Order, site: Site): Promise<StartResult> {
  const { journal } = host;
  await journal.makeFolder();
  await host.share();
  const lease = await host.leases.take();
  let result: StartResult | undefined;
  try {
    signal?.throwIfAborted();
    await journal.append({
      type: "created",
      ...order,
      ...site.record,
      parent: inside?.parent,
      lease: lease.id,
    });
    const run = journal.state.runs.get(order.runId);
    if (!run) return { status: "failed", error: "Another host has fired this slot." };
    result = (await open(host, run, site, signal)) ?? enqueue(host, { run, site, lease, resumed: false });
    return result;
  } finally {
    if (result?.status !== "started") await lease.release();
  }
}

/** Opens the site. Gives a result only if that failed. */
async function open(
  host: Host,
  run: Run,
  site: Site,
  signal?: AbortSignal,
): Promise<StartResult | undefined> {
  try {
    await site.open?.(run, signal);
    return undefined;
  } catch (cause) {
    const error = messageOf(cause);
    if (run.scheduleId) await recordEnd(host, run, { status: "failed", error });
    else await host.journal.conclude({ type: "withdrawn", runId: run.runId });
    return { status: "failed", error };
  }
}
