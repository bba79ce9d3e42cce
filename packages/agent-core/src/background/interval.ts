const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads an interval such as `30m`. */
export function durationMs(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? [];
  const unitMs = UNIT_MS[unit];
  if (!unitMs) throw new Error(`"${text}" is not an interval. Write one such as 90s, 30m, 2h or 1d.`);
  return Math.round(Number(amount) * unitMs);
}

/** An interval as it would be typed, in the largest unit that it is a whole number of. */
export function describeInterval(ms: number): string {
  const [unit, unitMs] = Object.entries(UNIT_MS).findLast(([, size]) => ms % size === 0) ?? ["s", 1000];
  return `${ms / unitMs}${unit}`;
}
