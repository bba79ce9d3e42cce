import { hasAny, type Options, parseOptions } from "../model/options.js";
import { asksForHelp } from "./verbs.js";

/** How to find the file or folder that a verb is told to write to. */
interface Output {
  syntax: string;
  path: (options: Options) => string | undefined;
}

const DIFF: Output = { syntax: "output= S= G=", path: ({ given }) => given.get("output") };
const REPORT: Output = {
  syntax: "o|output-directory= s|suffix=",
  path: ({ given }) => given.get("output-directory") ?? ".",
};

const OUTPUTS = new Map<string, Output>(
  Object.entries({
    diff: DIFF,
    log: DIFF,
    show: DIFF,
    bugreport: REPORT,
    diagnose: REPORT,
    archive: { syntax: "o|output= prefix= format=", path: DIFF.path },
    bundle: { syntax: "", path: ({ operands: [first, file] }) => (first === "create" ? file : undefined) },
    "format-patch": {
      syntax: "stdout output= o|output-directory= v= subject-prefix=",
      path: (options) =>
        hasAny(options, "stdout") ? undefined : (DIFF.path(options) ?? REPORT.path(options)),
    },
    "merge-file": {
      syntax: "p|stdout object-id L= marker-size=",
      path: (options) => (hasAny(options, "stdout object-id") ? undefined : options.operands[0]),
    },
    "interpret-trailers": {
      syntax: "in-place trailer= where= if-exists= if-missing=",
      path: (options) => (hasAny(options, "in-place") ? options.operands[0] : undefined),
    },
    config: {
      syntax: "f|file= type= default= get get-all get-regexp l|list unset unset-all remove-section",
      path: (options) => {
        const reads =
          hasAny(options, "get get-all get-regexp list") || /^(get|list)$/.test(options.operands[0] ?? "");
        const writes = options.operands.length > 1 || hasAny(options, "unset unset-all remove-section");
        return writes && !reads ? options.given.get("file") : undefined;
      },
    },
  } satisfies Record<string, Output>),
);

/** The file or folder that a verb writes its output to, if any. */
export function outputOf(verb: string, args: readonly string[]): string | undefined {
  const output = OUTPUTS.get(verb);
  if (!output) return undefined;
  const options = parseOptions(args, output.syntax);
  const path = asksForHelp(options) ? undefined : output.path(options);
  return path === "-" ? undefined : path;
}
