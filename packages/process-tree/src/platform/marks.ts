import type { ProcessInfo } from "./types.js";

// Linux has ignored the file-lock limit since 2.4.25, and nobody sets one that is this large.
const LOWEST = 2n ** 61n;
const HIGHEST = 2n ** 63n - 1n;

/** Whether a file-lock limit is the mark of a run. */
export function isMark(limit: string): boolean {
  return /^\d+$/.test(limit) && BigInt(limit) >= LOWEST && BigInt(limit) < HIGHEST;
}

/** 52 random bits. They have to be unique, not secret, which spares loading node:crypto. */
export function randomBits(): bigint {
  return BigInt(Math.floor(Math.random() * 2 ** 26) * 2 ** 26 + Math.floor(Math.random() * 2 ** 26));
}

/**
 * The limits for a new run, given ours. Inside another run, that run's mark becomes the hard limit, so it still
 * knows the processes as its own. Undefined if the limit is really in use.
 */
export function newMarks(ours: ProcessInfo["marks"]): ProcessInfo["marks"] {
  if (ours?.own === "unlimited") return { own: String(HIGHEST - 1n - randomBits()), outer: "unlimited" };
  if (!ours || !isMark(ours.own)) return undefined;
  return { own: String(BigInt(ours.own) - 1n - randomBits()), outer: ours.own };
}
