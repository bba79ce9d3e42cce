import type { When } from "@handrail/bg-isolation";
import { durationMs } from "../background/interval.js";
import { describeSchedule } from "../background/report.js";
import { takeOptions, takeWord } from "./arguments.js";
import { type Command, failed, ok } from "./command.js";
import { settingsOf } from "./run-options.js";

const FORMS = `Write one of:
/schedule every 30m TASK
/schedule at 2030-01-31T09:00 TASK
/schedule cron "0 9 * * 1-5" TASK
/schedule cancel ID
Before every, at or cron you can put --tz ZONE, --isolation worktree|none and --setup "COMMAND".`;

const RULES = new Map<string, (value: string) => When>([
  ["every", (value) => ({ everyMs: durationMs(value) })],
  ["at", (at) => ({ at })],
  ["cron", (cron) => ({ cron })],
]);

export const scheduleCommand: Command = {
  name: "schedule",
  usage: '[every 30m | at TIME | cron "EXPR"] TASK, or cancel ID',
  description: "List, add or cancel scheduled background runs",
  async run(argument, { agent: { fleet }, conversation: { origin } }) {
    if (!argument) {
      const schedules = await fleet.runs.schedules();
      return schedules.length > 0
        ? ok(...schedules.map(describeSchedule))
        : ok("There are no schedules.", FORMS);
    }
    const [{ tz, ...options }, rest] = takeOptions(argument, "tz", "isolation", "setup");
    const [verb, afterVerb] = takeWord(rest);
    const [value, task] = takeWord(afterVerb);
    if (verb === "cancel" && value) {
      return (await fleet.runs.unschedule(value))
        ? ok(`Cancelled schedule ${value}.`)
        : failed(`There is no schedule "${value}".`);
    }
    const when = task ? RULES.get(verb)?.(value) : undefined;
    if (!when) return failed(FORMS);
    return ok(
      await fleet.schedule({
        task,
        when,
        timeZone: tz.at(-1),
        ...settingsOf(options),
        meta: { origin },
      }),
    );
  },
};
