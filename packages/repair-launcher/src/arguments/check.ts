import { demand, demandRange, isPath, isWord, MAX_TIMER_MS } from "@handrail/basics";
import type { Command, LaunchOptions, RepairLoopOptions } from "../types.js";

/** What an option must be. A value of the right type that is out of `range` is a RangeError. */
interface Rule {
  is: string;
  fits(value: unknown): boolean;
  range?: (value: number) => boolean;
}

const isNumber = (value: unknown): boolean => typeof value === "number";

/** Whether a value is a command that names something to run. */
export function isCommand(value: unknown): value is Command {
  const words: unknown[] = Array.isArray(value) ? value : [value];
  return words.every(isWord) && Boolean(words[0]?.trim());
}

const COMMAND: Rule = { is: "a shell command or an array of a program and its arguments", fits: isCommand };
const FUNCTION: Rule = { is: "a function", fits: (value) => typeof value === "function" };
const REPAIR: Rule = {
  is: `${COMMAND.is}, or a function`,
  fits: (value) => isCommand(value) || FUNCTION.fits(value),
};
const PATH: Rule = { is: "a path", fits: isPath };
const ENV: Rule = { is: "an object", fits: (value) => typeof value === "object" && value !== null };
const TIMEOUT: Rule = {
  is: "a number from 0 to 2^31 - 1",
  fits: isNumber,
  range: (ms) => ms >= 0 && ms <= MAX_TIMER_MS,
};
const SHARED = {
  prompt: { is: "a string", fits: (value: unknown) => typeof value === "string" },
  cwd: PATH,
  receiptDir: PATH,
  env: ENV,
  timeoutMs: TIMEOUT,
  signal: {
    is: "an AbortSignal",
    fits: (value: unknown) => typeof (value as AbortSignal | null)?.aborted === "boolean",
  },
};

function check<Options extends object>(
  options: Options,
  required: (keyof Options)[],
  rules: Record<keyof Options, Rule>,
): void {
  demand(ENV.fits(options), "options", ENV.is, options);
  for (const name of Object.keys(rules) as (keyof Options & string)[]) {
    const [value, rule] = [options[name], rules[name]];
    if (value === undefined && !required.includes(name)) continue;
    demand(rule.fits(value), name, rule.is, value);
    demandRange(rule.range?.(value as number) !== false, name, rule.is, value);
  }
}

/** Refuses bad options of `launchRepair`. */
export function checkLaunchOptions(options: LaunchOptions): void {
  check(options, ["command", "prompt"], {
    ...SHARED,
    command: REPAIR,
    onOutput: FUNCTION,
  });
}

/** Refuses bad options of `runRepairLoop`. */
export function checkLoopOptions(options: RepairLoopOptions): void {
  check(options, ["gate", "repair"], {
    ...SHARED,
    gate: COMMAND,
    repair: REPAIR,
    maxAttempts: {
      is: "a whole number from 0",
      fits: isNumber,
      range: (count) => Number.isInteger(count) && count >= 0,
    },
    protect: { is: "an array of globs", fits: (value) => Array.isArray(value) && value.every(PATH.fits) },
    repairEnv: ENV,
    repairTimeoutMs: TIMEOUT,
    gateTimeoutMs: TIMEOUT,
    onProgress: FUNCTION,
    aroundRepair: FUNCTION,
    diffOfRepair: FUNCTION,
  });
}
