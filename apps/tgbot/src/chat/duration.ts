import { count } from "@handrail/review";

/** A rough length of time, such as "12 minutes". */
export function duration(seconds: number): string {
  if (seconds < 120) return count(Math.ceil(seconds), "second");
  return seconds < 7200
    ? count(Math.round(seconds / 60), "minute")
    : count(Math.round(seconds / 3600), "hour");
}
