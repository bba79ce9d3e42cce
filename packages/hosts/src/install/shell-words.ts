import { access, constants } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";

/** A word as a shell must be given it to take it literally. */
export function shellWord(word: string): string {
  if (/^[\w./:@+-]+$/.test(word)) return word;
  if (process.platform !== "win32") return `'${word.replaceAll("'", "'\\''")}'`;
  // Hosts on Windows use cmd, PowerShell or bash. Double quotes are all that the three share.
  if (/["$`%]/.test(word)) throw new Error(`No quoting of ${word} is safe in every Windows shell.`);
  return `"${word.replaceAll("\\", "/")}"`;
}

/**
 * Node and its arguments as a command. PowerShell takes a quoted program for a string, and cmd has no `&` to
 * say otherwise, so on Windows it is the Node on the PATH.
 */
export function shellCommand([node = "node", ...args]: readonly string[]): string {
  return [process.platform === "win32" ? "node.exe" : shellWord(node), ...args.map(shellWord)].join(" ");
}

/** The file that a shell would run for a name. */
export async function findOnPath(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const folder of (env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
    const path = join(folder, name);
    const isProgram = await access(path, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (isProgram) return path;
  }
  return undefined;
}
