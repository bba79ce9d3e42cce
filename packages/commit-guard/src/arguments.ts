import {
  checkCallback,
  checkChoice,
  demand,
  demandRange,
  isPath,
  isWord,
  MAX_TIMER_MS,
} from "@handrail/basics";
import type { Checkout } from "./checkout/checkout.js";
import { mapFiles } from "./checkout/files.js";
import { fromCaller } from "./checkout/paths.js";
import type { CallOptions, CommitOptions, EndOptions, GuardOptions, StepOptions } from "./options.js";

/** A file's lines must fit in memory several times over. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;
const MAX_KEEP_DAYS = 36_500;

/** Throws unless the value is a string that says something and that git and the system can take. */
export function checkText(name: string, value: unknown): void {
  demand(isWord(value) && value.trim() !== "", name, "a string that is not blank and holds no NUL", value);
}

/** Throws unless the value is missing or a string. */
export function checkString(name: string, value: unknown): void {
  demand(value === undefined || typeof value === "string", name, "a string", value);
}

/** Throws unless the value is missing or a list of paths. */
export function checkPaths(name: string, value: unknown): void {
  demand(
    value === undefined || (Array.isArray(value) && value.every(isPath)),
    name,
    "an array of paths",
    value,
  );
}

/** Throws unless the value is a whole number from 1. */
export function checkNumber(name: string, value: unknown): void {
  demandRange(Number.isSafeInteger(value) && Number(value) > 0, name, "a whole number from 1", value);
}

/** Throws unless the value is missing, text or bytes. */
export function checkContent(name: string, value: unknown): void {
  demand(
    value === undefined || typeof value === "string" || value instanceof Uint8Array,
    name,
    "a string or bytes",
    value,
  );
}

/** Throws unless a guard can be made from these. */
export function checkGuard(
  workspace: string,
  { id, stateDir, leaveOut, maxFileBytes, keepDays }: GuardOptions,
): void {
  checkText("workspace", workspace);
  if (id !== undefined) checkText("id", id);
  if (stateDir !== undefined) checkText("stateDir", stateDir);
  checkPaths("leaveOut", leaveOut);
  checkAboveZero("maxFileBytes", maxFileBytes, MAX_FILE_BYTES);
  checkAboveZero("keepDays", keepDays, MAX_KEEP_DAYS);
}

/** Throws unless a call can be bounded by these. */
export function checkCall({ signal, timeoutMs, onWait }: CallOptions): void {
  demand(signal === undefined || signal instanceof AbortSignal, "signal", "an AbortSignal", signal);
  checkAboveZero("timeoutMs", timeoutMs, MAX_TIMER_MS);
  checkCallback("onWait", onWait);
}

/** Throws unless a step can begin with these. */
export function checkStep({ paths, writes, command, alongside }: StepOptions): void {
  checkPaths("paths", paths);
  checkString("command", command);
  if (alongside !== undefined) checkPaths("alongside.paths", alongside?.paths ?? alongside);
  if (writes === undefined) return;
  checkChoice("writes.kind", writes?.kind ?? null, ["only", "check", "anything"]);
  checkPaths("writes.paths", writes.paths);
  checkPaths("writes.early", writes.early);
  checkPaths("writes.named", writes.named);
}

/** Throws unless a step can end with these. */
export function checkEnd({ durationMs, former = {} }: EndOptions): void {
  demandRange(
    durationMs === undefined || (Number.isFinite(durationMs) && durationMs >= 0),
    "durationMs",
    "a number of at least 0",
    durationMs,
  );
  demand(typeof former === "object" && former !== null, "former", "an object of contents by path", former);
  for (const [path, content] of Object.entries(former))
    checkContent(`former[${JSON.stringify(path)}]`, content === null ? "" : (content ?? 0));
}

/** Throws unless these select anything. */
export function checkSelection({ turns, paths, hunks, include, exclude }: CommitOptions): void {
  demand(turns === undefined || Array.isArray(turns), "turns", "an array of numbers", turns);
  for (const turn of turns ?? []) checkNumber("turns", turn);
  demand(
    hunks === undefined || (Array.isArray(hunks) && hunks.every(isWord)),
    "hunks",
    "an array of ids",
    hunks,
  );
  for (const [name, value] of Object.entries({ paths, include, exclude })) checkPaths(name, value);
}

/** The paths in the checkout that a caller's names stand for. */
export function resolvePaths(
  checkout: Checkout,
  option: string,
  names: readonly string[] = [],
): Promise<string[]> {
  return mapFiles(names, (name) => resolvePath(checkout, option, name));
}

/** The path in the checkout that a caller's name stands for. */
export async function resolvePath(checkout: Checkout, option: string, name: string): Promise<string> {
  const path = await fromCaller(checkout, name);
  if (path !== undefined) return path;
  throw new RangeError(
    `${option} must name paths in ${checkout.root}, but ${JSON.stringify(name)} lies outside.`,
  );
}

function checkAboveZero(name: string, value: unknown, most: number): void {
  const isValid = value === undefined || (typeof value === "number" && value > 0 && value <= most);
  demandRange(isValid, name, `a number above 0 and at most ${most}`, value);
}
