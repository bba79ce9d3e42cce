import { demand } from "@handrail/basics";
import { toRequest } from "../api/check.js";
import type { ScheduleOptions } from "../api/options.js";
import type { Host } from "../host/host.js";
import { findWhereabouts } from "../host/whereabouts.js";
import { newId } from "../launch/start.js";
import { toTiming } from "./when.js";

/** Checks a schedule, stores it, and gives its id. */
export async function addSchedule(host: Host, options: ScheduleOptions): Promise<string> {
  const request = toRequest(options, host.options);
  const { missed = "run", overlap = false } = options;
  demand(missed === "run" || missed === "skip", "missed", '"run" or "skip"', missed);
  demand(typeof overlap === "boolean", "overlap", "true or false", overlap);
  const timing = toTiming(options.when, options.timeZone, Date.now());
  const cwd = await host.workspace();
  const { checkout } = await findWhereabouts(cwd);
  const plan = { id: newId(), cwd, checkout, request, missed, overlap, ...timing };
  await host.journal.append({ type: "scheduled", plan });
  return plan.id;
}
