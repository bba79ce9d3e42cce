import { checkChoice } from "@handrail/basics";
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
  checkChoice("missed", missed, ["run", "skip"]);
  checkChoice("overlap", overlap, [true, false]);
  const timing = toTiming(options.when, options.timeZone, Date.now());
  const cwd = await host.workspace();
  const { checkout } = await findWhereabouts(cwd);
  const plan = { id: newId(), cwd, checkout, request, missed, overlap, ...timing };
  await host.journal.append({ type: "scheduled", plan });
  return plan.id;
}
