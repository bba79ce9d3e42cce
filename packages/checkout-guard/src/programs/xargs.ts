import { advance } from "../model/merge.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended, endedSomehow } from "../model/state.js";
import { decodeEscapes, linesOf, quote, UNKNOWN } from "../model/text.js";
import { parseWords } from "../shell/parse.js";
import { contentOf } from "../shell/redirects.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { widen } from "../writes/targets.js";

const XARGS_SYNTAX = `0|null a|arg-file= d|delimiter= E= e|eof? I= J= i|replace? L|max-lines= l? n|max-args=
  P|max-procs= s|max-chars= r|no-run-if-empty`;

function wordsOf(line: string): string[] {
  return /['"\\]/.test(line) ? parseWords(line).map(({ value }) => value) : line.split(/\s+/).filter(Boolean);
}

/** The arguments of each run. */
function batchesOf(input: string, options: Options, byLine: boolean): string[][] {
  const delimiter = hasAny(options, "null") ? "\0" : decodeEscapes(options.given.get("delimiter") ?? "");
  const records = delimiter ? input.split(delimiter).filter(Boolean) : linesOf(input);
  if (byLine) return records.map((record) => [record.trim()]);
  const lines = records.map((record) => (delimiter ? [record] : wordsOf(record)));
  if (hasAny(options, "max-lines l")) return lines;
  const items = lines.flat();
  const size = Math.max(1, Number(options.given.get("max-args")) || items.length);
  const count = Math.max(Math.ceil(items.length / size), hasAny(options, "no-run-if-empty") ? 0 : 1);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** `xargs`. */
export const xargs: Program = async (args, state, scope) => {
  const options = parseOptions(args, XARGS_SYNTAX, true);
  const { given, operands } = options;
  const input = await contentOf(given.get("arg-file") ?? "/dev/stdin", state, scope);
  const marker =
    given.get("I") ?? given.get("J") ?? (given.has("replace") ? given.get("replace") || "{}" : undefined);
  const command = operands.length > 0 ? operands : ["echo"];
  let states = [{ ...state, stdin: "" }];
  for (const batch of batchesOf(input, options, marker !== undefined)) {
    if (scope.trail.exhausted) break;
    const argv = marker
      ? command.map((word) => word.replaceAll(marker, () => batch[0] ?? ""))
      : [...command, ...batch];
    states = await advance(states, (each) => inChild(argv, each, scope));
  }
  return states.flatMap((each) => ended(each, "either"));
};

/** GNU `parallel`, which hands each job to a shell. */
export const parallel: Program = async (args, state, scope) => {
  const { operands, given } = parseOptions(args, "j|jobs= P= n= N= I= halt= timeout= joblog= dry-run", true);
  // It has more ways to build a job than we follow.
  widen("anything", state, scope);
  const separator = operands.indexOf(":::");
  const template = (separator < 0 ? operands : operands.slice(0, separator)).join(" ");
  const items = separator < 0 ? linesOf(state.stdin) : operands.slice(separator + 1);
  for (const item of given.has("dry-run") ? [] : items) {
    if (scope.trail.exhausted) break;
    const filled = template.replace(/\{[./\d]{0,3}\}/g, (marker) =>
      marker === "{}" ? quote(item) : UNKNOWN,
    );
    const job = filled === template ? `${template} ${quote(item)}` : filled;
    await inNewShell(template === "" ? item : job, ["sh"], state, scope);
  }
  return endedSomehow(state);
};
