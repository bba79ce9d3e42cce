import { checkChoice, demand, isWord, quote } from "@handrail/basics";
import type { RunOptions } from "../call.js";
import { isUtf8Path } from "../paths/encoding.js";

/** git's own options that take their value from the next argument. */
const TAKES_VALUE = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]);

/** Throws unless git would receive exactly these arguments. */
export function checkArguments(args: readonly string[], { encoding, allowExitCodes = [] }: RunOptions): void {
  demand(Array.isArray(args) && args.every(isWord), "args", "an array of strings without NUL", args);
  const garbled = args.find((arg) => !isUtf8Path(arg));
  if (garbled !== undefined) {
    throw new TypeError(
      `args cannot carry ${quote(garbled)}, which is not UTF-8. Send it on stdin, through encodePath().`,
    );
  }
  checkChoice("encoding", encoding, ["utf8", "buffer"]);
  const areCodes = Array.isArray(allowExitCodes) && allowExitCodes.every(Number.isInteger);
  demand(areCodes, "allowExitCodes", "an array of integers", allowExitCodes);
}

/** Splits `-C dir diff --stat` into git's own options, the verb and the verb's arguments. */
export function splitAtVerb(args: readonly string[]): { globals: string[]; verb: string; rest: string[] } {
  let at = 0;
  for (let arg = args[0]; arg?.startsWith("-"); arg = args[at]) at += TAKES_VALUE.has(arg) ? 2 : 1;
  return { globals: args.slice(0, at), verb: args[at] ?? "", rest: args.slice(at + 1) };
}
