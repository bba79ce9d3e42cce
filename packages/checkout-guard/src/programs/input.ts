import { hasAny, parseOptions } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended } from "../model/state.js";
import { linesOf, UNKNOWN } from "../model/text.js";
import { assign, variableOf } from "../model/variables.js";

/** Splits a line into at most `count` fields, of which the last takes the rest. */
function splitLine(line: string, separators: string, count: number): string[] {
  const blanks = separators.includes(" ");
  const fields: string[] = [];
  let field = "";
  for (const character of blanks ? line.trim() : line) {
    if (blanks && field === "" && /\s/.test(character)) continue;
    if (fields.length < count - 1 && separators.includes(character)) {
      fields.push(field);
      field = "";
    } else field += character;
  }
  return [...fields, field];
}

const read: Program = (args, start, { trail, writes }) => {
  const options = parseOptions(args, "a= d= n= N= p= t= u= i=", true);
  const { given, operands } = options;
  const names = operands.length > 0 ? operands : [given.get("a") ?? "REPLY"];
  const end = start.stdin.indexOf(given.has("d") ? given.get("d") || "\0" : "\n");
  const line = end < 0 ? start.stdin : start.stdin.slice(0, end);
  trail.spendOn(line);
  const escapes = writes !== undefined && line.includes("\\") && !given.has("r");
  if ((end < 0 && line.includes(UNKNOWN)) || line === UNKNOWN || escapes || hasAny(options, "n N u")) {
    return ended(
      names.reduce((state, name) => assign(state, name, [UNKNOWN]), start),
      "either",
    );
  }
  const separators = variableOf(start, "IFS").values[0] ?? " \t\n";
  const fields = splitLine(line, separators, given.has("a") ? Infinity : names.length);
  let state = { ...start, stdin: end < 0 ? "" : start.stdin.slice(end + 1) };
  for (const [index, name] of names.entries())
    state = assign(state, name, given.has("a") ? fields : [fields[index] ?? ""]);
  return ended(state, end < 0 ? "failed" : "ok");
};

const mapfile: Program = (args, state, { trail, writes }) => {
  trail.spendOn(state.stdin);
  const { all, operands } = parseOptions(args, "d= n= O= s= u= C= c=", true);
  const exact = !writes || all.map(([option]) => option).join() === "t";
  return ended(
    assign({ ...state, stdin: "" }, operands[0] ?? "MAPFILE", exact ? linesOf(state.stdin) : [UNKNOWN]),
    "ok",
  );
};

/** The builtins that turn input into variables. */
export const INPUT_BUILTINS: Record<string, Program> = { read, mapfile, readarray: mapfile };
