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

/** A script file as its shell reads it. Git Bash ignores the CR of a line ending, and git often checks scripts out with one. */
export function readingOfScript(text: string, onWindows: boolean): string {
  return onWindows ? text.replaceAll("\r\n", "\n") : text;
}
