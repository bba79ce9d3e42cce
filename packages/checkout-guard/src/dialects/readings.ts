import type { Program } from "../model/scope.js";
import { contentOf } from "../shell/redirects.js";
import { inNewShell } from "../shell/scripts.js";
import type { CommandContext } from "../types.js";
import { CMD } from "./cmd.js";
import { POWERSHELL } from "./powershell.js";
import { translate } from "./translate.js";

/** A cmdlet, the call operator, or an assignment, none of which bash would take. */
const SURELY_POWERSHELL =
  /(?:^|[;\n|{(]|&&)[ \t]*(?:(?:Set|Get|Push|Pop|Remove|Move|Copy|New|Write|Select|Test|Invoke|Out|Where|ForEach)-[a-z]+\b|& ?['"\w.$]|\$[\w:]+ ?=)|\$env:/i;
/** A path that bash would rob of its backslashes, or one of PowerShell's short names. */
const MAYBE_POWERSHELL = /(?:^|[\s=])(?:[a-z]:|[\w.~-]*)\\[\w.]|(?:^|[;\n])[ \t]*(?:sl|chdir|del|rd|ri)\s/i;

/**
 * The bash texts that a command stands for. Agents on Windows use Git Bash or PowerShell, and a hook is not told
 * which, so there a command that could be either is read both ways.
 */
export function readingsOf(command: string, shell: CommandContext["shell"], onWindows: boolean): string[] {
  if (shell === "cmd") return [translate(command, CMD)];
  if (shell === "powershell") return [translate(command, POWERSHELL)];
  if (shell === "bash" || !onWindows) return [command];
  // In quotes or a here-document, PowerShell is only data.
  const code = command
    .replace(/<<-?\s*['"]?\w.*/s, "")
    .replace(/'[^']*'|"[^"]*"/g, (text) => (/^".*\$env:/i.test(text) ? text : "''"));
  if (SURELY_POWERSHELL.test(code)) return [translate(command, POWERSHELL)];
  return MAYBE_POWERSHELL.test(code) ? [command, translate(command, POWERSHELL)] : [command];
}

/** `cmd /c`. Git Bash needs the slash doubled. */
const cmd: Program = (args, state, scope) => {
  const start = args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  const words = args.slice(start + 1);
  const text = words.map((word) => (words.length > 1 && word.includes(" ") ? `"${word}"` : word)).join(" ");
  return inNewShell(translate(start < 0 ? state.stdin : text, CMD), ["cmd"], state, scope);
};

const TAKES_VALUE = /^-(ex(ecutionpolicy)?|ep|w(indowstyle)?|(in|out)putformat|wd|workingdirectory)$/i;

const powershell: Program = async (args, state, scope) => {
  let index = 0;
  let prelude = "";
  while (/^-(?!(c(ommand)?|e(c|nc.*)?|f(ile)?)$)./i.test(args[index] ?? "")) {
    if (/^-(wd|workingdirectory)$/i.test(args[index] ?? ""))
      prelude = `cd '${args[index + 1]?.replaceAll("'", "''")}'\n`;
    index += TAKES_VALUE.test(args[index] ?? "") ? 2 : 1;
  }
  const [first = "-", second = ""] = args.slice(index);
  let text = args.slice(first.startsWith("-") ? index + 1 : index).join(" ");
  if (/^-e/i.test(first)) text = Buffer.from(second, "base64").toString("utf16le");
  else if (/^-f/i.test(first) || /\.ps1$/i.test(first))
    text = await contentOf(first.startsWith("-") ? second : first, state, scope);
  else if (text === "" || text === "-") text = state.stdin;
  return inNewShell(
    translate(prelude + text.replace(/^\ufeff/, ""), POWERSHELL),
    ["powershell"],
    state,
    scope,
  );
};

/** The shells of Windows, which WSL and Git Bash can start too. */
export const WINDOWS_SHELLS: Record<string, Program> = { cmd, powershell, pwsh: powershell };
