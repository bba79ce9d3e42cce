import type { FinishReason } from "ai";

/** Why a model can stop before it has finished, and still have given an answer that is worth keeping. */
export type CutShort = "length" | "content-filter";

/** The finish reasons that the SDK does not know, or not from every server. Any other, such as "eos", is a plain end. */
const RAW_REASONS: [RegExp, CutShort | "failed"][] = [
  [/length|max_tokens|context_window/i, "length"],
  [/content_filter|safety|sensitive|recitation|prohibited|blocklist/i, "content-filter"],
  [/error|abort|cancel|fail|time_?out|insufficient|malformed|unexpected|too_many|missing|^other$/i, "failed"],
];

/** How an answer ended: undefined if it is complete. */
export function readFinish(reason: FinishReason, raw: string | undefined): CutShort | "failed" | undefined {
  if (reason === "length" || reason === "content-filter") return reason;
  if (reason === "error" || (reason === "other" && raw === undefined)) return "failed";
  return reason === "other" ? RAW_REASONS.find(([known]) => known.test(raw ?? ""))?.[1] : undefined;
}
