import { basename } from "node:path/posix";

/** The name by which we know a program: `git` for `/usr/bin/git`, and for `git.exe`, which WSL runs too. */
export function programName(path: string): string {
  const name = basename(path);
  return /\.(exe|cmd|bat|com)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}
