import { fileURLToPath } from "node:url";

/** The script that starts this program. Every chunk of the bundle lies in `dist/`, beside `bin/`. */
export const BIN: string = fileURLToPath(new URL("../bin/handrail.js", import.meta.url));

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`;
const OUR_COMMAND = new RegExp(
  String.raw`^(?:${WORD} )?(${WORD}) hook \w+(?: --protect ${WORD})*(?: \|\| exit 1)?$`,
);

/** The shell command that a host runs. Its paths are absolute, since a host's PATH is often not the user's. */
export function hookCommand(hostName: string, protect: readonly string[]): string {
  const words = [process.execPath, BIN, "hook", hostName, ...protect.flatMap((dir) => ["--protect", dir])];
  return words.map(quote).join(" ");
}

/** Whether a command runs our hook and nothing else, from wherever Handrail was installed at the time. */
export function isHookCommand(command: string): boolean {
  return /(^|[/'"])handrail(\.js)?['"]?$/.test(OUR_COMMAND.exec(command)?.[1] ?? "");
}

/** A word as a shell must be given it to take it literally. */
function quote(word: string): string {
  if (/^[\w./:@+-]+$/.test(word)) return word;
  if (process.platform !== "win32") return `'${word.replaceAll("'", "'\\''")}'`;
  // Hosts on Windows use cmd, PowerShell or bash. Double quotes are all that the three share.
  if (/["$`%]/.test(word)) throw new Error(`No quoting of ${word} is safe in every Windows shell.`);
  return `"${word.replaceAll("\\", "/")}"`;
}
