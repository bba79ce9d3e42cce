import { basename } from "node:path/posix";
import { IGNORES_CASE, isWithin } from "../disk/paths.js";

/** Tools that a project has installed, and the shims of the package managers on Windows. */
const INSTALLED_IN_PROJECT =
  /(^|\/)((node_modules\/\.bin|\.?v?env\/(bin|Scripts)|vendor\/bin)\/[^/]+|(npm|npx|pnpm|yarn)\.cmd)$/;

/** The name by which we know a program: `git` for `/usr/bin/git`, and for `git.exe`, which WSL runs too. */
export function programName(path: string): string {
  const name = basename(path);
  if (/\.(exe|cmd|bat|com)$/i.test(name)) return name.slice(0, -4).toLowerCase();
  // Only git is worth it: `CD` would be taken for the builtin, which it is not.
  return IGNORES_CASE && name.toLowerCase() === "git" ? "git" : name;
}

/** Whether a path is that of a program of the system's: `/usr/bin/env` is `env`. `start` is where the command starts. */
export function isInstalled(path: string, start: string): boolean {
  return /^\/((.*\/)?s?bin\/[^/]+|.*\.exe)$/i.test(path) && (start === "/" || !isWithin(path, start));
}

/** Whether a script only starts the tool that it is named after. */
export function isLauncher(path: string): boolean {
  return /\/(\.bin\/[^/]+|gradlew|mvnw)$/.test(path);
}

/** Whether a program is a file of the project's: `./scripts/test` and `test.bat` are not the `test` that we know. */
export function isProjectsOwn(path: string, start: string): boolean {
  if (INSTALLED_IN_PROJECT.test(path)) return false;
  return /\.(bat|cmd)$/i.test(path) || (path.includes("/") && !isInstalled(path, start));
}
