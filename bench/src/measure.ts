/** One line of the report: our figure beside a baseline or peer from the same run. */
export interface Row {
  /** What was measured, such as "shell step". */
  name: string;
  /** The size of the input, such as "100,000 files". */
  size: string;
  unit: "ms" | "MB" | "count";
  ours: number;
  baseline?: { name: string; value: number };
  /** The most that `ours / baseline` may be, or the most or least that `ours` may be. */
  target?: { ratio: number } | { atMost: number } | { atLeast: number };
}

/** Measures one package. `scale` multiplies each input's usual size. */
export type Suite = (scale: number) => AsyncIterable<Row>;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** How many milliseconds `action` takes. */
export async function time(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * Takes `rounds` samples from each contender and returns their medians. They take turns, so that a change in
 * the machine's load falls on all alike, and a first round is thrown away as warm-up.
 */
export async function medians<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const series = (Object.keys(contenders) as Name[]).map((name) => ({ name, samples: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, samples } of series) samples.push(await contenders[name]());
  }
  const entries = series.map(({ name, samples }) => [name, median(samples.slice(1))]);
  return Object.fromEntries(entries) as Record<Name, number>;
}

/** `usual` times `scale`, as a whole number of at least 1. */
export function scaled(usual: number, scale: number): number {
  return Math.max(1, Math.round(usual * scale));
}

/** A size for the report, such as "100,000 files". */
export function sizeOf(count: number, things: string): string {
  return `${count.toLocaleString("en-US")} ${things}`;
}
