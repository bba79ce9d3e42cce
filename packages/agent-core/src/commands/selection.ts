import { takeWord } from "./arguments.js";

// Phones turn two hyphens into a dash.
const OPTION = /^(?:(?:--|—)([a-z]+(?:-[a-z]+)*)|-(p))(=|\s+|$)/;
const END_OF_OPTIONS = /^(?:--|—)(?:\s+|$)/;

/** What can be typed after a command about the agent's changes. */
export interface Typed {
  paths?: string[];
  turns?: number[];
  include?: string[];
  exclude?: string[];
  to?: number;
  version?: number;
  all?: boolean;
  stat?: boolean;
  list?: boolean;
  patch?: boolean;
  everything?: boolean;
  skipConflicts?: boolean;
}

const FLAGS = {
  all: "all",
  stat: "stat",
  list: "list",
  patch: "patch",
  everything: "everything",
  "skip-conflicts": "skipConflicts",
} as const;

const VALUES = {
  turn: (value, { turns = [] }) => ({ turns: [...turns, wholeNumber("--turn", value)] }),
  to: (value) => ({ to: wholeNumber("--to", value, 0) }),
  version: (value) => ({ version: wholeNumber("--version", value) }),
  include: (value, { include = [] }) => ({ include: [...include, value] }),
  exclude: (value, { exclude = [] }) => ({ exclude: [...exclude, value] }),
} satisfies Record<string, (value: string, earlier: Typed) => Typed>;

/** An option, without its hyphens. */
export type OptionName = keyof typeof FLAGS | keyof typeof VALUES;

/** Reads a whole line of options and paths, in any order. */
export function readSelection(text: string, names: OptionName[], earlier: Typed = {}): Typed {
  let [typed, rest] = takeLeading(text, names, earlier);
  while (rest !== "" && !END_OF_OPTIONS.test(rest)) {
    const [path, after] = takeWord(rest);
    [typed, rest] = takeLeading(after, names, withPath(typed, path));
  }
  for (rest = rest.replace(END_OF_OPTIONS, ""); rest !== ""; ) {
    const [path, after] = takeWord(rest);
    [typed, rest] = [withPath(typed, path), after];
  }
  return typed;
}

/** Splits off the options at the start of a line. The rest stays exactly as it was typed. */
export function takeLeading(text: string, names: OptionName[], typed: Typed = {}): [Typed, rest: string] {
  const [taken, long, short, joint] = OPTION.exec(text) ?? [];
  if (taken === undefined) return [typed, text];
  const name = names.find((known) => known === (short ? "patch" : long));
  if (!name) {
    const known = names.map((each) => `--${each}`).join(", ") || "no option at all";
    throw new Error(`There is no option ${short ? "-p" : `--${long}`} here. This command takes ${known}.`);
  }
  const rest = text.slice(taken.length);
  if (isFlag(name)) {
    if (joint === "=") throw new Error(`--${name} takes no value.`);
    return takeLeading(rest, names, { ...typed, [FLAGS[name]]: true });
  }
  const [value, after] = takeWord(rest);
  if (value === "") throw new Error(`--${name} needs a value.`);
  return takeLeading(after, names, { ...typed, ...VALUES[name](value, typed) });
}

/** Whether the line goes on with `--`, after which all is a path. */
export function startsPaths(text: string): boolean {
  return END_OF_OPTIONS.test(text);
}

/** The one path that a command needs. */
export function onePath({ paths = [] }: Typed, usage: string): string {
  const [path] = paths;
  if (path === undefined || paths.length > 1)
    throw new Error(`Name one file, in quotes if it has a space: ${usage}`);
  return path;
}

/** Reads a number of at least `least`. */
export function wholeNumber(name: string, text: string, least = 1): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`${name} takes a whole number from ${least}${text && `, not "${text}"`}.`);
}

function isFlag(name: OptionName): name is keyof typeof FLAGS {
  return Object.hasOwn(FLAGS, name);
}

function withPath(typed: Typed, path: string): Typed {
  if (path === "") throw new Error('A path is empty. For the whole workspace, give ".".');
  return { ...typed, paths: [...(typed.paths ?? []), path] };
}
