import { isAbsolute, resolve } from "node:path";
import { demand, isPath } from "@handrail/basics";
import { withoutPassword } from "../secrets.js";
import type { Git } from "./git.js";

/** Refuses what git would not take as a remote, or would take as an option. */
export function checkRemote(name: string, remote: unknown): asserts remote is string {
  const isValid = isPath(remote) && remote.trim() !== "" && !remote.startsWith("-");
  demand(
    isValid,
    name,
    "a git remote's name or URL",
    typeof remote === "string" ? withoutPassword(remote) : remote,
  );
}

/** The address that a remote's name or URL stands for. A relative path starts at `cwd`, or for a name at `root`. */
export async function locateRemote(
  git: Git,
  remote: string,
  where: { cwd: string; root: string },
): Promise<string> {
  const named = await git(["remote", "get-url", "--push", "--", remote], { allowExitCodes: [2] });
  return named ? absolute(named, where.root) : absolute(remote, where.cwd);
}

/** As git has it, a colon before the first slash makes a URL. */
export function absolute(address: string, base: string): string {
  return isAbsolute(address) || /^[^/]*:/.test(address) ? address : resolve(base, address);
}

/** What two spellings of one remote have in common. */
export function remoteKey(address: string): string {
  return withoutPassword(address)
    .replace(/^file:\/\//, "")
    .replace(/(\.git)?\/*$/, "");
}
