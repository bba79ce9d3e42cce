import type { Row } from "./measure.js";

export const TABLE_HEAD = [
  "| Measured | Size | Ours | Beside | Ratio | Target | |",
  "|---|---|---|---|---|---|---|",
].join("\n");

const figure = (value: number, unit: Row["unit"]): string =>
  `${value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 })}${unit === "count" ? "" : ` ${unit}`}`;

function judge({ ours, baseline, target, unit }: Row): [target: string, verdict: string] {
  if (!target) return ["", ""];
  const verdict = (met: boolean): string => (met ? "met" : "**missed**");
  if ("atMost" in target) return [`≤ ${figure(target.atMost, unit)}`, verdict(ours <= target.atMost)];
  if ("atLeast" in target) return [`≥ ${figure(target.atLeast, unit)}`, verdict(ours >= target.atLeast)];
  return [`≤ ${target.ratio}×`, verdict(baseline !== undefined && ours / baseline.value <= target.ratio)];
}

/** One row of the Markdown table. */
export function formatRow(row: Row): string {
  const { name, size, ours, baseline, unit } = row;
  const beside = baseline ? `${baseline.name}: ${figure(baseline.value, unit)}` : "";
  const ratio = baseline?.value ? `${figure(ours / baseline.value, "count")}×` : "";
  return `| ${[name, size, figure(ours, unit), beside, ratio, ...judge(row)].join(" | ")} |`;
}
