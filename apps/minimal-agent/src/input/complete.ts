import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import { inert } from "@handrail/basics";

/** The ways to finish the word before the cursor, and that word. */
export type Completion = [choices: string[], word: string];

/** A word starts after white space, a bracket, a quote, or a sign such as the `!` of a command. */
const LAST_WORD = /[^\s"'`(=!<>@,]*$/;
/** Inside an open quote it may hold spaces. */
const QUOTED = /^(?:[^"]*"[^"]*")*[^"]*"([^"]*)$/;

/** Completes a slash command at the start of the line, and a path anywhere else. */
export async function complete(
  line: string,
  workspace: string,
  commands: readonly string[],
): Promise<Completion> {
  const named = commands.map((name) => `/${name} `).filter((command) => command.startsWith(line));
  if (line.startsWith("/") && named.length > 0) return [named, line];
  const word = QUOTED.exec(line)?.[1] ?? LAST_WORD.exec(line)?.[0] ?? "";
  return [await pathsStartingWith(word, workspace), word];
}

async function pathsStartingWith(word: string, workspace: string): Promise<string[]> {
  const folder = word.slice(0, word.lastIndexOf("/") + 1);
  const start = word.slice(folder.length);
  // A folder that cannot be listed has nothing to offer.
  const entries = await readdir(resolve(workspace, folder), { withFileTypes: true }).catch(() => []);
  return (
    entries
      .filter(({ name }) => name.startsWith(start) && (start !== "" || !name.startsWith(".")))
      // The line editor prints the choices as they are.
      .filter(({ name }) => inert(name) === name && !/[\t\n]/.test(name))
      .map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""))
      .sort()
  );
}
