import { inspect } from "node:util";
import type { Checkout } from "./checkout/checkout.js";
import { mapFiles } from "./checkout/files.js";
import { fromCaller } from "./checkout/paths.js";
import type { CallOptions, GuardOptions } from "./options.js";

/** A timer of more than this fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
/** A file's lines must fit in memory several times over. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** Throws unless the value is a string that says something and that git and the system can take. */
export function checkText(name: string, value: unknown): void {
  if (typeof value !== "string" || value.trim() === "" || value.includes("\0")) {
    throw new TypeError(
      `${name} must be a string that is not blank and holds no NUL, not ${inspect(value)}.`,
    );
  }
}

/** Throws unless the value is missing or a list of paths. */
export function checkPaths(name: string, value: unknown): void {
  const isPath = (path: unknown): boolean => typeof path === "string" && path !== "" && !path.includes("\0");
  if (value !== undefined && !(Array.isArray(value) && value.every(isPath))) {
    throw new TypeError(`${name} must be an array of paths, not ${inspect(value)}.`);
  }
}

/** Throws unless a guard can be made from these. */
export function checkGuard(workspace: string, { id, stateDir, leaveOut, maxFileBytes }: GuardOptions): void {
  checkText("workspace", workspace);
  if (id !== undefined) checkText("id", id);
  if (stateDir !== undefined) checkText("stateDir", stateDir);
  checkPaths("leaveOut", leaveOut);
  checkRange("maxFileBytes", maxFileBytes, MAX_FILE_BYTES);
}

/** Throws unless a call can be bounded by these. */
export function checkCall({ signal, timeoutMs }: CallOptions): void {
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new TypeError(`signal must be an AbortSignal, not ${inspect(signal)}.`);
  }
  checkRange("timeoutMs", timeoutMs, MAX_TIMEOUT_MS);
}

/** The paths in the checkout that a caller's names stand for. */
export function resolvePaths(
  checkout: Checkout,
  option: string,
  names: readonly string[] = [],
): Promise<string[]> {
  return mapFiles(names, async (name) => {
    const path = await fromCaller(checkout, name);
    if (path !== undefined) return path;
    throw new RangeError(
      `${option} must name paths in ${checkout.root}, but ${JSON.stringify(name)} lies outside.`,
    );
  });
}

function checkRange(name: string, value: unknown, most: number): void {
  if (value !== undefined && !(typeof value === "number" && value > 0 && value <= most)) {
    throw new RangeError(`${name} must be a number above 0 and at most ${most}, not ${inspect(value)}.`);
  }
}
