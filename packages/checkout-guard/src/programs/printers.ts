import { basename, dirname } from "node:path/posix";
import { joinPath } from "../disk/paths.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { decodeEscapes, FRESH, isExact, linesOf, quote, UNKNOWN } from "../model/text.js";
import { assign, exportedValue } from "../model/variables.js";
import { contentOf } from "../shell/redirects.js";

function printLines(state: State, lines: readonly string[]): State[] {
  return ended(state, "ok", lines.map((line) => `${line}\n`).join(""));
}

/** Skips the model of a program that only prints, while nothing reads its output. */
function ifRead(program: Program): Program {
  return (args, state, scope) =>
    state.stdout === undefined ? endedSomehow(state) : program(args, state, scope);
}

const echo: Program = (args, state) => {
  const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (first < 0 ? args : args.slice(0, first)).join("");
  const text = first < 0 ? "" : args.slice(first).join(" ");
  return ended(
    state,
    "ok",
    (flags.includes("e") ? decodeEscapes(text) : text) + (flags.includes("n") ? "" : "\n"),
  );
};

const CONVERSIONS: Record<string, (value: string) => string> = {
  s: String,
  d: (value) => (/^(0|-?[1-9]\d*)$/.test(value) ? value : UNKNOWN),
  b: decodeEscapes,
  q: quote,
};

const printf: Program = (args, state, { trail }) => {
  const { given, operands } = parseOptions(args, "v=", true);
  const format = decodeEscapes(operands[0] ?? "");
  let text = "";
  let next = 1;
  do {
    trail.spendOn(format);
    text += format.replace(/%([-+ #\d.]{0,16}.)/g, (_, conversion: string) => {
      if (conversion === "%") return "%";
      const value = operands[next++] ?? "";
      return CONVERSIONS[conversion]?.(value) ?? UNKNOWN;
    });
  } while (next > 1 && next < operands.length && !trail.exhausted);
  const variable = given.get("v");
  return variable ? ended(assign(state, variable, [text]), "ok") : ended(state, "ok", text);
};

/** What a program reads from its files, or with none from standard input. */
export async function inputOf(files: readonly string[], state: State, scope: Scope): Promise<string> {
  let text = "";
  for (const file of files.length > 0 ? files : ["-"]) {
    if (!scope.trail.exhausted) text += await contentOf(file === "-" ? "/dev/stdin" : file, state, scope);
  }
  return text;
}

const cat: Program = async (args, state, scope) => {
  const { given, operands } = parseOptions(args, "");
  const text = given.size > 0 ? UNKNOWN : await inputOf(operands, state, scope);
  return ended(state, operands.length > 0 ? "either" : "ok", text);
};

/** `head` or `tail`, with a plain count of lines. */
function cutLines(keep: (lines: string[], count: number, fromTop: boolean) => string[]): Program {
  return async (args, state, scope) => {
    const { given, operands } = parseOptions(
      args.map((arg) => arg.replace(/^-(?=\d+$)/, "-n")),
      "n|lines= c=",
    );
    const count = given.get("lines") ?? "10";
    const text = await inputOf(operands, state, scope);
    // Which lines come first in a listing depends on the disk and the locale.
    if (scope.writes && operands.length === 0) return endedSomehow(state);
    if (given.has("c") || !/^\+?[1-9]\d*$/.test(count) || text.includes(UNKNOWN)) return endedSomehow(state);
    return printLines(state, keep(linesOf(text), Number(count), count.startsWith("+")));
  };
}

const sort: Program = async (args, state, scope) =>
  args.length > 0 ? endedSomehow(state) : printLines(state, linesOf(await inputOf([], state, scope)).sort());

const realpath: Program = async (args, state, { disk }) => {
  const options = parseOptions(args, "relative-to= relative-base=");
  const paths = options.operands.map((path) => joinPath(state.cwd, path));
  if (hasAny(options, "relative-to relative-base s strip no-symlinks L") || paths.join().includes(UNKNOWN))
    return endedSomehow(state);
  return printLines(state, await Promise.all(paths.map(async (path) => (await disk.find(path)).path)));
};

const readlink: Program = async (args, state, scope) => {
  const options = parseOptions(args, "f|canonicalize");
  if (hasAny(options, "canonicalize e m")) return realpath(args, state, scope);
  const { entry } = await scope.disk.find(joinPath(state.cwd, options.operands[0] ?? ""), false);
  return entry.kind === "link" ? printLines(state, [entry.text ?? UNKNOWN]) : endedSomehow(state);
};

const listing: Program = async (args, state, { disk }) => {
  const { given, operands } = parseOptions(args, "");
  const flags = [...given.keys()].join("").replace("1", "");
  if (flags === "d" && operands.length > 0) return ended(state, "either", `${operands.join("\n")}\n`);
  const path = joinPath(state.cwd, operands[0] ?? ".");
  const plain = /^A?$/.test(flags) && operands.length < 2 && !disk.uncertain;
  if (!plain || (await disk.kindOf(path)) !== "folder") return endedSomehow(state);
  return printLines(
    state,
    (await disk.list(path)).filter((name) => flags === "A" || !name.startsWith(".")),
  );
};

const ls: Program = async (args, state, scope) => {
  const outcomes = await ifRead(listing)(args, state, scope);
  for (const path of parseOptions(args, "").operands) {
    if (scope.disk.uncertain || (await scope.disk.kindOf(joinPath(state.cwd, path))) === "absent")
      return outcomes;
  }
  return outcomes.map((outcome) => ({ ...outcome, status: "ok" }));
};

/** A program that cuts a path, which needs to know all of it. */
function cutPath(cut: (operands: string[]) => string[]): Program {
  return (args, state) =>
    args.join().includes(UNKNOWN) || parseOptions(args, "").all.length > 0
      ? endedSomehow(state)
      : printLines(state, cut(parseOptions(args, "").operands));
}

const printenv: Program = ([name = UNKNOWN], state) =>
  ended(
    state,
    "either",
    isExact(name) && !state.ranUnreadCode ? `${exportedValue(state, name) ?? ""}\n` : UNKNOWN,
  );

const fresh: Program = (_, state) => printLines(state, [FRESH]);

/** The programs whose output a command may use as a path or as code. */
export const PRINTERS: Record<string, Program> = {
  echo,
  printf,
  printenv,
  cat: ifRead(cat),
  head: ifRead(cutLines((lines, count) => lines.slice(0, count))),
  tail: ifRead(cutLines((lines, count, fromTop) => lines.slice(fromTop ? count - 1 : -count))),
  sort: ifRead(sort),
  ls,
  realpath: ifRead(realpath),
  readlink: ifRead(readlink),
  dirname: cutPath((paths) => paths.map((path) => dirname(path))),
  basename: cutPath(([path = "", suffix]) => [basename(path, suffix)]),
  date: fresh,
  uuidgen: fresh,
};
