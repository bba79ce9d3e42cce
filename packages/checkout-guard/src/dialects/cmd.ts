import { each, rowOf } from "../model/lookup.js";
import { quote, UNKNOWN } from "../model/text.js";
import { type Dialect, joined, line, literal, variable, type Word } from "./translate.js";

function readVariable(name: string): Word {
  return variable(name.toUpperCase() === "CD" ? "PWD" : name.toUpperCase());
}

function withVariables(text: string): Word {
  return joined(
    text.split(/%(\w+)%/).map((part, index) => (index % 2 === 1 ? readVariable(part) : literal(part))),
  );
}

function operands(args: Word[]): Word[] {
  return args.filter(({ text }) => !/^\/[a-z]$/i.test(text));
}

/** cmd's file commands take patterns and switches of their own, so they may write more than they name. */
function onFiles(program: string): (args: Word[]) => string {
  return (args) => `{ ${UNKNOWN}; ${program} -- ${line(operands(args))}; }`;
}

/** `cd` takes the rest of the line for one path, quoted or not. */
function toFolder(program: string): (args: Word[]) => string {
  return (args) => {
    const words = operands(args).map(({ bash }) => bash);
    return words.length > 0 ? `${program} ${words.join("' '")}` : "pwd";
  };
}

const BUILTINS: Record<string, (args: Word[]) => string> = {
  ...each("cd chdir", toFolder("cd")),
  pushd: toFolder("pushd"),
  popd: () => "popd",
  ...each("rd rmdir del erase", onFiles("rm -rf")),
  move: onFiles("mv"),
  ...each("md mkdir", onFiles("mkdir -p")),
  ...each("dir type rem findstr where ver", () => "wc"),
  call: (args) => command(args),
  set(args) {
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(args.map(({ text }) => text).join(" ")) ?? [];
    return name ? `export ${name.toUpperCase()}=${quote(value)}` : "wc";
  },
};

function command(words: Word[]): string {
  const key = words[0]?.text.replace(/^@/, "").toLowerCase() ?? "";
  if (/^(if|for|start)$/.test(key)) {
    // Where its condition or options end is not worked out, so we look for a command that matters.
    const start = words.findIndex(({ text }) => /^(git(\.exe)?|rd|rmdir)$/i.test(text));
    return start < 0 ? UNKNOWN : `{ ${UNKNOWN} && ${command(words.slice(start))}; }`;
  }
  return rowOf(BUILTINS, key)?.(words.slice(1)) ?? line(words);
}

/** The language of `cmd /c`. */
export const CMD: Dialect = {
  separator: /&&|\|\||[&\n|]/y,
  operators: { "&&": " && ", "||": " || ", "|": " | " },
  groupsAreValues: false,
  command,
  pieces: [
    [/"([^"\n]*)"?/y, ([, text = ""]) => withVariables(text)],
    [/%(\w+)%/y, ([, name = ""]) => readVariable(name)],
    [/\^(.)/sy, ([, character = ""]) => literal(character === "\n" ? "" : character)],
    [/@(?=git\b)/iy, () => literal("")],
    [/@\{\w*\}|[\w\\/.:-]+/y, ([text]) => literal(text)],
  ],
};
