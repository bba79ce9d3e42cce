// The simple uses of the programs with which a command picks folders from a list, or turns a list into code.

import { toRegExp } from "../expand/regexes.js";
import { setOf } from "../model/lookup.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended } from "../model/state.js";
import { decodeEscapes, isExact, linesOf, UNKNOWN } from "../model/text.js";
import { runUnmodelled } from "./opaque.js";
import { inputOf } from "./printers.js";

const MAX_INPUT = 16 * 1024;
const MAX_LINE = 256;

/** What a filter makes of its input; undefined if that cannot be told. */
type Edit = (input: string) => string | undefined;

interface Filter {
  /** All the options that we understand, in the notation of `parseOptions`. */
  syntax: string;
  /** How many operands come before the files. */
  skip: number;
  compile(options: Options): Edit | undefined;
}

/** Edits line by line. `edit` gives the lines that take one's place. */
function byLine(edit: (line: string, number: number) => string[] | undefined): Edit {
  return (input) => {
    let output = "";
    for (const [index, line] of linesOf(input).entries()) {
      const lines = line.length > MAX_LINE ? undefined : edit(line, index + 1);
      if (!lines) return undefined;
      for (const each of lines) output += `${each}\n`;
    }
    return output;
  };
}

function grep(options: Options): Edit | undefined {
  const regex = toRegExp(options.operands[0] ?? "", hasAny(options, "E"), hasAny(options, "i") ? "i" : "");
  if (!regex || options.operands.length > 2) return undefined;
  return byLine((line) => {
    if (line.includes(UNKNOWN)) return undefined;
    return regex.test(line) === hasAny(options, "v") ? [] : [line];
  });
}

/** One `s` command. */
function sed(options: Options): Edit | undefined {
  const [, delimiter = "", rest = ""] = /^s([/|#,:@])(.*)$/.exec(options.operands[0] ?? "") ?? [];
  const piece = `((?:\\\\.|[^\\\\${delimiter}])*)[${delimiter}]`;
  const [, pattern = "", replacement = "", flags = ""] =
    new RegExp(`^${piece}${piece}(g?p?)$`).exec(rest) ?? [];
  const regex = toRegExp(pattern, hasAny(options, "E"), flags.replace("p", ""));
  if (!regex || /\\[^\W\d]/.test(replacement) || hasAny(options, "n") !== flags.includes("p"))
    return undefined;
  // After a match, JavaScript would replace an empty one too.
  if (flags.includes("g") && "".search(regex) === 0) return undefined;
  const template = replacement.replace(/\\(.)|[&$]/g, (token, escaped: string = "") => {
    if (token === "&" || escaped === "0") return "$&";
    return /\d/.test(escaped) ? `$0${escaped}` : (escaped || token).replace("$", "$$$$");
  });
  const fitsAnyLine = /^\^?(\.\*|\\?\(\.\*\\?\))?\$?$/.test(pattern);
  return byLine((line) => {
    if (line.includes(UNKNOWN) && !fitsAnyLine) return undefined;
    return flags.includes("p") && line.search(regex) < 0 ? [] : [line.replace(regex, template)];
  });
}

/** One `print` of fields and strings, for all lines, those that match, or the one with a number. */
function awk({ operands: [program = ""], given }: Options): Edit | undefined {
  const [, pattern, only, list] =
    /^(?:\/([^/]+)\/|NR ?== ?(\d+))? ?\{ ?print ((?:\$\d|"[^"\\]*"|[ ,])+)\}$/.exec(program) ?? [];
  const regex = toRegExp(pattern ?? "^", true);
  const separator = given.get("F");
  if (!list || !regex || (separator !== undefined && !/^\S$/.test(separator))) return undefined;
  return byLine((line, number) => {
    const vague = line.includes(UNKNOWN);
    if (vague && (pattern ?? only)) return undefined;
    if (!regex.test(line) || (only && Number(only) !== number)) return [];
    const fields = [line, ...(separator ? line.split(separator) : line.trim().split(/\s+/))];
    const printed = list.replace(/\$(\d)|"([^"]*)"|[ ,]/g, (token, field?: string, text?: string) => {
      if (field) return vague ? UNKNOWN : (fields[Number(field)] ?? "");
      return text ?? (token === "," ? " " : "");
    });
    return [printed];
  });
}

function cut({ given }: Options): Edit | undefined {
  const [, field, onwards] = /^([1-9]\d*)(-?)$/.exec(given.get("f") ?? "") ?? [];
  const separator = given.get("d") ?? "\t";
  if (!field) return undefined;
  return byLine((line) => {
    if (line.includes(UNKNOWN)) return undefined;
    const kept = line.split(separator).slice(Number(field) - 1, onwards ? undefined : Number(field));
    return [line.includes(separator) ? kept.join(separator) : line];
  });
}

/** Single characters, without ranges or classes. */
function tr(options: Options): Edit | undefined {
  const [from = "", to = ""] = options.operands.map(decodeEscapes);
  if (!isExact(from + to) || /.-.|\[/s.test(from + to) || hasAny(options, "d") !== (to === ""))
    return undefined;
  return (input) =>
    input.replace(/./gs, (each) => (from.includes(each) ? (to[from.indexOf(each)] ?? to.slice(-1)) : each));
}

function base64(options: Options): Edit | undefined {
  if (!hasAny(options, "decode")) return undefined;
  return (input) => (isExact(input) ? Buffer.from(input, "base64").toString() : undefined);
}

const FILTERS: Record<string, Filter> = {
  grep: { syntax: "E i v", skip: 1, compile: grep },
  sed: { syntax: "r|E n", skip: 1, compile: sed },
  awk: { syntax: "F=", skip: 1, compile: awk },
  cut: { syntax: "d= f=", skip: 0, compile: cut },
  tr: { syntax: "d", skip: 2, compile: tr },
  base64: { syntax: "d|D|decode", skip: 0, compile: base64 },
};

function filter(name: string, { syntax, skip, compile }: Filter): Program {
  const understood = setOf(syntax.replace(/[|=]/g, " "));
  return async (args, state, scope) => {
    const giveUp = (): ReturnType<Program> => runUnmodelled(name, state, scope);
    if (state.stdout === undefined || args.some((arg) => arg.length > MAX_LINE)) return giveUp();
    const options = parseOptions(args, syntax);
    const files = options.operands.slice(skip);
    const edit = options.all.every(([option]) => understood.has(option)) ? compile(options) : undefined;
    // A program that we do not model may have changed the files.
    if (!edit || (files.length > 0 && scope.disk.uncertain)) return giveUp();
    const input = await inputOf(files, state, scope);
    const output = input.length > MAX_INPUT ? undefined : edit(input);
    if (output === undefined) return giveUp();
    scope.trail.spendOn(output);
    return ended(state, "either", output);
  };
}

/** The text filters whose output we can work out. */
export const FILTER_PROGRAMS: Record<string, Program> = Object.fromEntries(
  Object.entries(FILTERS).map(([name, each]) => [name, filter(name, each)]),
);
