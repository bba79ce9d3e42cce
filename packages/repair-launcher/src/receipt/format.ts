import { readFile } from "node:fs/promises";
import { demand, fault, messageOf } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import { isCommand } from "../arguments/check.js";
import type { AgentRunResult, Command } from "../types.js";

/** What every receipt starts with. */
export const HEADER = { version: 1, format: "handrail-repair-receipt" } as const;

/** The record of one attempt. Beside it lie `prompt.md`, `stdout.log` and `stderr.log`. */
export interface Receipt {
  version: 1;
  format: "handrail-repair-receipt";
  /** "running" also remains if the process that launched it was killed. */
  status: AgentRunResult["status"] | "running";
  /** Null for a repair function. */
  command: Command | null;
  cwd: string;
  timeoutMs: number;
  /** ISO 8601. */
  startedAt: string;
  endedAt?: string;
  exitCode?: number | null;
  error?: string;
  /** Whether the middle of a stream was left out of its log. */
  truncated?: boolean;
  prompt: string;
}

/** Reads a `receipt.json`. Rejects with the code RECEIPT_UNREADABLE, RECEIPT_INVALID or RECEIPT_TOO_NEW. */
export async function readReceipt(path: string): Promise<Receipt> {
  demand(typeof path === "string", "path", "a string", path);
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw fault(
      "RECEIPT_UNREADABLE",
      `Could not read the receipt ${path}: ${messageOf(cause)}. Name an attempt's receipt.json.`,
      cause,
    );
  });
  const invalid = (why: string, cause?: unknown): Error =>
    fault(
      "RECEIPT_INVALID",
      `${path} is not a repair receipt: ${why}. Name an attempt's receipt.json.`,
      cause,
    );

  let found: Partial<Record<keyof Receipt, unknown>> | null;
  try {
    found = JSON.parse(decodeText(bytes));
  } catch (cause) {
    throw invalid("it is not JSON", cause);
  }
  if (found?.format !== HEADER.format) throw invalid(`its format is not "${HEADER.format}"`);
  if (Number(found.version) > HEADER.version) {
    throw fault(
      "RECEIPT_TOO_NEW",
      `The receipt ${path} has version ${found.version}. Upgrade Handrail to use it.`,
    );
  }
  const sound = {
    version: found.version === HEADER.version,
    command: found.command === null || isCommand(found.command),
    cwd: typeof found.cwd === "string",
    timeoutMs: typeof found.timeoutMs === "number",
    prompt: typeof found.prompt === "string",
  };
  for (const [field, isSound] of Object.entries(sound))
    if (!isSound) throw invalid(`its ${field} is missing or damaged`);
  return found as Receipt;
}
