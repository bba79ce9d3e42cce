import { checkCallback, checkChoice, demand, demandRange, isWord, quote, toDuration } from "@handrail/basics";
import type { BackgroundRunsOptions } from "./host-options.js";
import type { Isolation, RunSettings, StartOptions } from "./options.js";

/** A checked request for a run, as plain JSON. A `timeoutMs` of `Infinity` has become the longest timer. */
export interface RunRequest extends RunSettings {
  task: string;
  meta?: unknown;
  isolation: Isolation | "auto";
  timeoutMs: number;
  from?: string;
  /** Set if the run was handed to another machine. */
  elsewhere?: boolean;
}

const DEFAULT_TIMEOUT_MS = 60 * 60_000;
const MAX_REQUEST_BYTES = 1024 * 1024;

/** Whether a value can be a path, an id or a command. */
export function isText(value: unknown): value is string {
  return isWord(value) && value.trim() !== "";
}

/** Refuses options that no host could work with. */
export function checkHostOptions(options: BackgroundRunsOptions): void {
  demand(isText(options?.cwd), "cwd", "the path of a folder", options?.cwd);
  for (const name of ["stateDir", "worktreeDir"] as const) {
    demand(options[name] === undefined || isText(options[name]), name, "the path of a folder", options[name]);
  }
  for (const name of ["execute", "onNotice", "onRunEnd"] as const) {
    checkCallback(name, options[name]);
  }
  for (const name of ["shared", "autoSetup"] as const) checkChoice(name, options[name], [true, false]);
  const { concurrency = 1, env = {} } = options;
  demand(typeof env === "object" && env !== null, "env", "an object", env);
  demandRange(
    Number.isInteger(concurrency) && concurrency > 0,
    "concurrency",
    "a whole number above 0",
    concurrency,
  );
  settingsOf(options, {});
}

/** Checks a request and fills it in from the host's settings. */
export function toRequest(options: StartOptions, defaults: RunSettings): RunRequest {
  const { task, meta, from, isolation = "auto" } = options ?? {};
  demand(typeof task === "string" && task.trim() !== "", "task", "a non-empty string", task);
  checkChoice("isolation", isolation, ["worktree", "none", "auto"]);
  demand(from === undefined || (isText(from) && !from.startsWith("-")), "from", "a commit", from);
  demand(
    from === undefined || isolation !== "none",
    "isolation",
    "a worktree for a run with from",
    isolation,
  );
  const settings = { ...settingsOf(options, defaults), ...(from && { from, carryUncommitted: false }) };
  const json = JSON.stringify({ task, meta: toJson(meta), isolation, ...settings });
  const bytes = Buffer.byteLength(json);
  demandRange(
    bytes <= MAX_REQUEST_BYTES,
    "task and meta",
    `at most ${MAX_REQUEST_BYTES} bytes together`,
    bytes,
  );
  return JSON.parse(json) as RunRequest;
}

function toJson(meta: unknown): unknown {
  try {
    return meta === undefined ? undefined : JSON.parse(JSON.stringify(meta));
  } catch (cause) {
    throw new TypeError(`meta must be JSON, not ${quote(meta)}.`, { cause });
  }
}

function settingsOf(own: RunSettings, defaults: RunSettings): RunSettings {
  const {
    timeoutMs = defaults.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    carryUncommitted = defaults.carryUncommitted,
    setup = defaults.setup,
  } = own;
  checkChoice("carryUncommitted", carryUncommitted ?? undefined, [true, false]);
  const settings = { timeoutMs: toDuration("timeoutMs", timeoutMs), carryUncommitted };
  if (setup === undefined) return settings;
  const command = setup?.command;
  const isArgv =
    Array.isArray(command) && isText(command[0]) && command.every((word) => typeof word === "string");
  demand(isText(command) || isArgv, "setup.command", "a shell command or an array of words", command);
  const limit = setup.timeoutMs === undefined ? undefined : toDuration("setup.timeoutMs", setup.timeoutMs);
  return { ...settings, setup: { command, timeoutMs: limit } };
}
