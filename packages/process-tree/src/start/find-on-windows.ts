import { stat } from "node:fs/promises";
import { win32 } from "node:path";

/** A binary starts by itself. A command may also be a batch file, or a script with a `#!` line. */
type Kind = "binary" | "command";

interface Place {
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

/** Not PATHEXT, which holds `.js` and would have a project's `git.js` run in place of git. */
const ENDINGS: Record<Kind, string[]> = {
  binary: [".com", ".exe"],
  command: [".com", ".exe", ".bat", ".cmd"],
};

/**
 * The files that a program's name may mean, best first. Windows itself would start with the working folder, which
 * is somebody's project. Here a command is looked for there last, and a binary never.
 */
export function candidates(file: string, kind: Kind, { cwd = ".", env }: Place): string[] {
  // Of several spellings of a variable, Node passes on the first in this order.
  const pathName = Object.keys(env)
    .sort()
    .find((name) => name.toUpperCase() === "PATH");
  const path = (pathName ? env[pathName] : undefined) ?? process.env.PATH ?? "";
  const onPath = path.split(";").map((folder) => folder.replaceAll('"', ""));
  const folders = kind === "binary" ? onPath.filter(win32.isAbsolute) : [...onPath.filter(Boolean), "."];
  const places = (/[\\/:]/.test(file) ? ["."] : folders).map((folder) => win32.resolve(cwd, folder, file));
  if (ENDINGS[kind].includes(win32.extname(file).toLowerCase())) return places;
  const withEndings = places.flatMap((place) => ENDINGS[kind].map((ending) => place + ending));
  return kind === "binary" ? withEndings : [...withEndings, ...places];
}

/** The full path of a program. Rejects with `ENOENT`, as a spawn would. */
export async function findOnWindows(file: string, kind: Kind, place: Place): Promise<string> {
  for (const path of candidates(file, kind, place)) {
    // An app from the Microsoft Store is a link that starts, though it cannot be followed.
    const found = await stat(path).then(
      (stats) => stats.isFile(),
      (error: NodeJS.ErrnoException) => error.code === "EACCES",
    );
    if (found) return path;
  }
  throw Object.assign(new Error(`spawn ${file} ENOENT`), { code: "ENOENT", syscall: `spawn ${file}` });
}
