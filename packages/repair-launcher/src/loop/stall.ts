import { tmpdir } from "node:os";
import type { GateResult } from "../types.js";

/** What differs between two runs of one failure. Other numbers, such as a count of failed tests, are progress. */
const NOISE: readonly RegExp[] = [
  // The cut in a long output falls on another byte each time.
  /^.*\n\[\.\.\. \d+ bytes left out \.\.\.\]\n.*/gm,
  /(?<![\w.~-])(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\/[^\s'"`:,)]*/g,
  /\b[A-Z]:\\[^\s'"`]{0,200}\\Temp\\[^\s'"`:,)]*/gi,
  /\b\d{4}-\d\d-\d\d(?:[T ]\d\d[:_]\d\d[:_]\d\d(?:[.,_]\d+)?Z?)/g,
  /(?<![\w:])\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?![\w:])/g,
  /\b(?:\d+(?:[.,]\d+)? ?(?:[nµum]?s|m|h|secs?|mins?|(?:milli)?seconds?|minutes?)(?![a-z]) ?)+/g,
  /\b(?:duration|elapsed|time|took)(?:_?ms)?["']?[ :=]{1,12}\d+(?:\.\d+)?/gi,
  // Addresses and process ids.
  /\b0x[\da-f]{9,}\b|\(node:\d+\)|\bpid[ :=]{1,3}\d+/gi,
];

function essence({ status, exitCode, output }: GateResult, cwd: string, tempDir: string): string {
  // The workspace may itself be in a temp folder, and the names of its files do count.
  const local = output.replaceAll(`${cwd}/`, "./").replaceAll(`${tempDir.replace(/\/$/, "")}/`, "/tmp/");
  const lines = NOISE.reduce((text, noise) => text.replace(noise, ""), local).split("\n");
  // Tests that run side by side report in any order.
  return [status, exitCode, ...lines.map((line) => line.trim()).sort()].join("\n");
}

/**
 * Whether the repairs go nowhere: the last three failures are the same, or the last four alternate between two.
 * Timings and temp paths do not count.
 */
export function findStall(
  failures: readonly GateResult[],
  cwd: string,
  tempDir = tmpdir(),
): "same" | "alternating" | undefined {
  const [last, secondLast, thirdLast, fourthLast] = failures
    .slice(-4)
    .map((failure) => essence(failure, cwd, tempDir))
    .reverse();
  if (thirdLast === undefined || last !== thirdLast) return undefined;
  if (last === secondLast) return "same";
  return secondLast === fourthLast ? "alternating" : undefined;
}
