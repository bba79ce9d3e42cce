import { checkCallback, checkChoice, checkRange, demand } from "@handrail/basics";
import type { Encoding, RunOptions } from "../types.js";
import { checkCommand } from "./check.js";

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_MAX_OUTPUT_BYTES = 2 ** 20;

/** A checked request to run a child, with its defaults filled in. */
export interface RunPlan<E extends Encoding> extends RunOptions<E> {
  file: string;
  args: readonly string[];
  maxOutputBytes: number;
  /** On Windows, the arguments are quoted already. */
  verbatim?: boolean;
}

/** Checks the arguments of `runProcess` and fills in the defaults. */
export function planRun<E extends Encoding>(
  file: string,
  args: readonly string[],
  options: RunOptions<E>,
): RunPlan<E> {
  checkCommand(file, args, options);
  checkOptions(options);
  // A person ends what runs in their terminal, but nobody would end a child that outlives us.
  const attended = options.terminal && options.onParentDeath !== "finish";
  const timeoutMs = options.timeoutMs ?? (attended ? undefined : DEFAULT_TIMEOUT_MS);
  const maxOutputBytes = Math.floor(options.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES);
  return { ...options, file, args, timeoutMs, maxOutputBytes };
}

function checkOptions<E extends Encoding>(options: RunOptions<E>): void {
  const { input, signal, timeoutMs, maxOutputBytes } = options;
  if (maxOutputBytes !== undefined) checkRange("maxOutputBytes", maxOutputBytes, Number.MAX_SAFE_INTEGER);
  if (timeoutMs !== undefined) checkRange("timeoutMs", timeoutMs);
  checkChoice("encoding", options.encoding, ["utf8", "buffer"]);
  checkChoice("leftovers", options.leftovers, ["end", "keep"]);
  checkChoice("onParentDeath", options.onParentDeath, ["end", "finish"]);
  checkChoice("terminal", options.terminal, [true, false]);
  const isInput = input === undefined || typeof input === "string" || input instanceof Uint8Array;
  demand(isInput, "input", "a string or bytes", input);
  const isSignal = signal === undefined || typeof signal?.addEventListener === "function";
  demand(isSignal, "signal", "an AbortSignal", signal);
  for (const name of ["onSpawn", "onOutput", "onTruncated", "spare"] as const)
    checkCallback(name, options[name]);
}
