import { checkCallback, checkChoice, checkRange, demand } from "@handrail/basics";
import type { Encoding, RunOptions } from "../types.js";
import { checkCommand } from "./check.js";

const DEFAULT_TIMEOUT_MS = 600_000;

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
  const {
    input,
    signal,
    terminal,
    onSpawn,
    onOutput,
    onTruncated,
    spare,
    maxOutputBytes = 2 ** 20,
  } = options;
  checkCommand(file, args, options);
  checkRange("maxOutputBytes", maxOutputBytes, Number.MAX_SAFE_INTEGER);
  checkChoice("encoding", options.encoding, ["utf8", "buffer"]);
  checkChoice("leftovers", options.leftovers, ["end", "keep"]);
  checkChoice("onParentDeath", options.onParentDeath, ["end", "finish"]);
  checkChoice("terminal", terminal, [true, false]);
  const isInput = input === undefined || typeof input === "string" || input instanceof Uint8Array;
  demand(isInput, "input", "a string or bytes", input);
  demand(
    signal === undefined || typeof signal?.addEventListener === "function",
    "signal",
    "an AbortSignal",
    signal,
  );
  for (const [name, callback] of Object.entries({ onSpawn, onOutput, onTruncated, spare }))
    checkCallback(name, callback);
  if (options.timeoutMs !== undefined) checkRange("timeoutMs", options.timeoutMs);

  // A person ends what runs in their terminal, but nobody would end a child that outlives us.
  const attended = terminal && options.onParentDeath !== "finish";
  const timeoutMs = options.timeoutMs ?? (attended ? undefined : DEFAULT_TIMEOUT_MS);
  return { ...options, file, args, timeoutMs, maxOutputBytes: Math.floor(maxOutputBytes) };
}
