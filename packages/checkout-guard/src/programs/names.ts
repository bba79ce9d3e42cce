import { basename } from "node:path/posix";
import { IGNORES_CASE } from "../disk/paths.js";

/** The name by which we know a program: `git` for `/usr/bin/git`, and for `git.exe`, which WSL runs too. */
export function programName(path: string): string {
  const name = basename(path);
  if (/\.(exe|cmd|bat|com)$/i.test(name)) return name.slice(0, -4).toLowerCase();
  // Only git is worth it: `CD` would be taken for the builtin, which it is not.
  return IGNORES_CASE && name.toLowerCase() === "git" ? "git" : name;
}
