import { inspect } from "node:util";
import type { RunOptions } from "../git-runner.js";
import { isUtf8Path } from "../paths/encoding.js";

/** git's own options that take their value from the next argument. */
const TAKES_VALUE = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]);

/** Throws unless git would receive exactly these arguments. */
export function checkArguments(args: readonly string[], { encoding, allowExitCodes = [] }: RunOptions): void {
  if (!Array.isArray(args)) throw new TypeError(`args must be an array of strings, not ${inspect(args)}.`);
  for (const arg of args) {
    if (typeof arg !== "string" || arg.includes("\0")) {
      throw new TypeError(`args must hold strings without NUL, not ${inspect(arg)}.`);
    }
    if (!isUtf8Path(arg)) {
      throw new TypeError(
        `args cannot carry ${inspect(arg)}, which is not UTF-8. Send it on stdin, through encodePath().`,
      );
    }
  }
  if (encoding !== undefined && encoding !== "utf8" && encoding !== "buffer") {
    throw new TypeError(`encoding must be "utf8" or "buffer", not ${inspect(encoding)}.`);
  }
  if (!Array.isArray(allowExitCodes) || !allowExitCodes.every(Number.isInteger)) {
    throw new TypeError(`allowExitCodes must be an array of integers, not ${inspect(allowExitCodes)}.`);
  }
}

/** Splits `-C dir diff --stat` into git's own options, the verb and the verb's arguments. */
export function splitAtVerb(args: readonly string[]): { globals: string[]; verb: string; rest: string[] } {
  let at = 0;
  for (let arg = args[0]; arg?.startsWith("-"); arg = args[at]) at += TAKES_VALUE.has(arg) ? 2 : 1;
  return { globals: args.slice(0, at), verb: args[at] ?? "", rest: args.slice(at + 1) };
}
