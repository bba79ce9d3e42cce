import { randomBytes } from "node:crypto";
import { messageOf } from "@handrail/basics";
import type { RunRequest } from "../api/check.js";
import type { StartResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { findWhereabouts } from "../host/whereabouts.js";
import { elsewhereOf, forElsewhere } from "./elsewhere.js";
import { failStart, runBackgroundInPlace } from "./in-place.js";
import { runBackgroundAuto, runBackgroundIsolated } from "./isolated.js";
import type { Order } from "./site.js";

const LAUNCHERS = { none: runBackgroundInPlace, worktree: runBackgroundIsolated, auto: runBackgroundAuto };

/** The answer of a host that has been closed. */
export const CLOSED: StartResult = {
  status: "failed",
  error: "This BackgroundRuns is closed. Make a new one.",
};

/** An id that is short enough to type, and safe as the name of a branch or a folder. A queue takes no id of digits alone. */
export function newId(): string {
  const id = randomBytes(6).toString("hex");
  return /^\d+$/.test(id) ? newId() : id;
}

/** Starts a run in the way that its request asks for. Rejects only if `signal` has stopped it. */
export async function startRun(
  host: Host,
  request: RunRequest,
  { fire, signal }: Pick<Order, "fire" | "signal">,
): Promise<StartResult> {
  if (host.closing.signal.aborted) return { ...CLOSED };
  let result: StartResult;
  try {
    const cwd = await host.workspace();
    const { checkout, inside } = await findWhereabouts(cwd);
    const order = {
      runId: newId(),
      cwd,
      checkout: inside?.checkout ?? checkout,
      inside,
      request,
      fire,
      signal,
    };
    result = await launch(host, order);
  } catch (error) {
    const reason = `Could not record the run in ${host.journal.dir}: ${messageOf(error)}`;
    if (fire) host.noticeOnce(reason);
    result = { status: "failed", error: reason };
  }
  if (result.status === "failed") signal?.throwIfAborted();
  return result;
}

function launch(host: Host, order: Order): Promise<StartResult> {
  const { request } = order;
  const elsewhere = elsewhereOf(host);
  if (!elsewhere) return LAUNCHERS[request.from ? "worktree" : request.isolation](host, order);
  return request.isolation === "none"
    ? failStart(
        host,
        order,
        'A run on another machine cannot work in this folder. Leave out isolation: "none".',
      )
    : runBackgroundIsolated(host, { ...order, request: forElsewhere(request, elsewhere) });
}
