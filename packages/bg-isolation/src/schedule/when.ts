import { demand, demandRange, messageOf } from "@handrail/basics";
import { Cron, CronDate } from "croner";
import { isText } from "../api/check.js";
import type { When } from "../api/options.js";
import type { Plan } from "../journal/events.js";

type Timing = Pick<Plan, "when" | "timeZone">;

const MIN_INTERVAL_MS = 10;
const MAX_DATE_MS = 8.64e15;
/** "Now" has passed by the time that it arrives. Anything older is more likely a wrong date than a wish. */
const MAX_PAST_MS = 60_000;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$/i;

/** Checks when a schedule is to fire, and finds its first slot. */
export function toTiming(when: When, zone: string | undefined, now: number): Timing & { nextAt: number } {
  const timeZone = checkTimeZone(zone);
  const { cron, everyMs, at } = (when ?? {}) as {
    cron?: string;
    everyMs?: number;
    at?: Date | number | string;
  };
  const given = [cron, everyMs, at].filter((value) => value !== undefined);
  demand(given.length === 1, "when", "one of { cron }, { everyMs } and { at }", when);
  if (cron !== undefined) return { when: { cron }, timeZone, nextAt: firstCronSlot(cron, timeZone, now) };
  if (everyMs !== undefined) {
    const isValid = Number.isInteger(everyMs) && everyMs >= MIN_INTERVAL_MS && now + everyMs < MAX_DATE_MS;
    demandRange(isValid, "when.everyMs", `a whole number of at least ${MIN_INTERVAL_MS}`, everyMs);
    return { when: { everyMs }, timeZone, nextAt: now + everyMs };
  }
  const time = toTime(at, timeZone);
  demandRange(!Number.isNaN(time), "when.at", "a Date, milliseconds, or a time such as 2030-01-31T09:00", at);
  demandRange(time >= now - MAX_PAST_MS, "when.at", "in the future", at);
  return { when: { at: time }, timeZone, nextAt: time };
}

/** The first slot after `now`, given one that is due. Those in between are passed over. */
export function slotAfter({ when, timeZone }: Timing, due: number, now: number): number | undefined {
  if ("everyMs" in when) return due + (Math.floor((now - due) / when.everyMs) + 1) * when.everyMs;
  if ("cron" in when) return new Cron(when.cron, { timezone: timeZone }).nextRun(new Date(now))?.getTime();
  return undefined;
}

function checkTimeZone(timeZone: string | undefined): string {
  try {
    const resolved: string | undefined = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions()
      .timeZone;
    // With a TZ that names no zone, Node keeps UTC and reports no usable name.
    return timeZone ?? (resolved && resolved !== "Etc/Unknown" ? resolved : "UTC");
  } catch (cause) {
    throw new RangeError(
      `timeZone must be an IANA name such as Europe/Paris, not ${JSON.stringify(timeZone)}.`,
      { cause },
    );
  }
}

function firstCronSlot(cron: string, timeZone: string, now: number): number {
  // croner reads a pattern with a colon as a date.
  demandRange(
    isText(cron) && !cron.includes(":"),
    "when.cron",
    'a cron expression such as "0 9 * * 1-5"',
    cron,
  );
  let slot: number | undefined;
  try {
    slot = slotAfter({ when: { cron }, timeZone }, now, now);
  } catch (cause) {
    throw new RangeError(`when.cron ${JSON.stringify(cron)} is not a cron expression: ${messageOf(cause)}`, {
      cause,
    });
  }
  demandRange(slot !== undefined, "when.cron", "an expression that matches some future time", cron);
  return slot;
}

function toTime(at: unknown, timeZone: string): number {
  if (at instanceof Date || typeof at === "number") return new Date(at).getTime();
  const [, day, clock, seconds = ":00", offset] = (typeof at === "string" && ISO_TIME.exec(at.trim())) || [];
  const asUtc = new Date(`${day}T${clock}${seconds}Z`);
  // Date would roll 30 February over into March.
  if (asUtc.toJSON()?.slice(0, 10) !== day || !day) return Number.NaN;
  const local = `${day}T${clock}${seconds}`;
  return offset ? Date.parse(local + offset.toUpperCase()) : new CronDate(local, timeZone).getTime();
}
