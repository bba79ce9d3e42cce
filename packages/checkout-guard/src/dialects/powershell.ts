import { each, rowOf } from "../model/lookup.js";
import { quote, UNKNOWN } from "../model/text.js";
import { type Dialect, joined, line, literal, variable, type Word } from "./translate.js";

const VARIABLE = /\$(?:\{(env:)?(\w+)\}|(env:)?(\w+|\?))/i;

/** Names ignore case. An environment variable is upper case, and PowerShell's own get a prefix, to keep them apart. */
function variableName(name: string, inEnvironment: boolean): string {
  return inEnvironment || /^(pwd|home)$/i.test(name) ? name.toUpperCase() : `ps_${name.toLowerCase()}`;
}

function readVariable([, a, braced, b, bare]: readonly (string | undefined)[]): Word {
  const name = braced ?? bare ?? "";
  if (name === "?") return literal(UNKNOWN);
  if (/^null$/i.test(name)) return literal("");
  const inEnvironment = (a ?? b) !== undefined;
  return variable(variableName(name, inEnvironment), inEnvironment ? "" : UNKNOWN);
}

/** The inside of double quotes. */
function expandable(text: string): Word {
  const tokens = text.matchAll(new RegExp(`${VARIABLE.source}|\\$\\([^)]*\\)|\`.|""|[^$\`"]+|.`, "gis"));
  return joined(
    [...tokens].map((token) => {
      if (token[2] ?? token[4]) return readVariable(token);
      if (token[0].startsWith("$("))
        return { text: UNKNOWN, bash: `"$(pwsh -Command ${quote(token[0].slice(2, -1))})"` };
      return literal(token[0] === "`n" ? "\n" : token[0].replace(/^[`"](?=.)/s, ""));
    }),
  );
}

/** A cmdlet whose paths are its operands, or follow `-Path` and its like, as a program that takes just those. */
function withPaths(program: string): (args: Word[]) => string {
  return (args) => {
    if (args.some(({ text }) => /^-whatif$/i.test(text))) return ":";
    const isValue = (index: number): boolean =>
      /^-(ErrorAction|ea|StackName)$/i.test(args[index - 1]?.text ?? "");
    const paths = args.filter(({ text }, index) => !text.startsWith("-") && !isValue(index));
    const plain =
      /^-((literal)?path|destination|r|recurse|force|erroraction|ea|stackname|passthru|confirm.*)$/i;
    // A pattern, a list or a pipeline gives it more paths than we see.
    const exact = args.every(({ text }) => (text.startsWith("-") ? plain.test(text) : !/[*?,]/.test(text)));
    const command = `${program} ${line(paths)}`;
    return exact && (paths.length > 0 || /^(cd|popd)/.test(program))
      ? command
      : `{ ${UNKNOWN}; ${command}; }`;
  };
}

const CMDLETS: Record<string, (args: Word[]) => string> = {
  ...each("set-location sl cd chdir", withPaths("cd")),
  ...each("push-location pushd", withPaths("pushd")),
  ...each("pop-location popd", withPaths("popd")),
  ...each("remove-item ri rm del erase rd rmdir", withPaths("rm -rf --")),
  ...each("move-item mi mv move", withPaths("mv --")),
  ...each("copy-item cpi cp copy", withPaths("cp -r --")),
  ...each("mkdir md", withPaths("mkdir -p --")),
  ...each("get-location gl pwd", () => "pwd"),
  ...each("invoke-expression iex", (args: Word[]) => `pwsh -Command ${line(args)}`),
  ...each("write-output write echo", (args: Word[]) => `echo ${line(args)}`),
  ...each(
    `get-content gc cat type get-childitem gci ls dir get-item gi select-string sls select-object select test-path
    measure-object measure sort-object sort format-table ft format-list fl out-string out-null write-host get-command
    resolve-path get-date convertfrom-json convertto-json`,
    // Its arguments may still hold commands.
    (args: Word[]) => `wc ${line(args)}`,
  ),
};

const ASSIGNED = /^"\$\{(\w+)-\uffff?\}"(?:'='(.*))?$/s;

function command(words: Word[]): string {
  const [first = literal(""), ...args] = words;
  const [, name, attached] = ASSIGNED.exec(first.bash) ?? [];
  if (name && (attached !== undefined || args[0]?.text === "=")) {
    const rest = attached === undefined ? args.slice(1) : args;
    const isValue = attached
      ? rest.length === 0
      : rest.length === 1 && !/^[a-z]+(-[a-z]+)?$/i.test(rest[0]?.text ?? "");
    const value = isValue
      ? attached || line(rest)
      : `"$( ${attached ?? ""} ${rest.length > 0 ? command(rest) : ""} )"`;
    return `${name.startsWith("ps_") ? "" : "export "}${name}=${value}`;
  }
  if ((first.text === "&" || first.text === ".") && args.length > 0) return command(args);
  const key = first.text.toLowerCase();
  return rowOf(CMDLETS, key)?.(args) ?? line(words);
}

/** PowerShell, as far as agents use it to chain commands. */
export const POWERSHELL: Dialect = {
  separator: /&&|\|\||[;\n|]|(?<=^|\s)#.*/y,
  operators: { "&&": " && ", "||": " || ", "|": " | " },
  groupsAreValues: true,
  command,
  pieces: [
    [/@(['"])\n(.*?)\n\1@/sy, ([, mark, text = ""]) => (mark === "'" ? literal(text) : expandable(text))],
    [/'((?:[^']|'')*)'/y, ([, text = ""]) => literal(text.replaceAll("''", "'"))],
    [/"((?:[^"`]|`.|"")*)"/sy, ([, text = ""]) => expandable(text)],
    [new RegExp(VARIABLE.source, "iy"), readVariable],
    [/`(.)/sy, ([, character = ""]) => literal(character === "\n" ? "" : character)],
    [/(?<=^|\s)~(?=[\\/\s;]|$)/y, () => variable("HOME")],
    [/[@^]\{\w*\}|[\w\\/.:-]+/y, ([text]) => literal(text)],
  ],
};
