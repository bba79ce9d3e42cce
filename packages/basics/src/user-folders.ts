import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where Handrail keeps what belongs to no checkout, or a folder below that. */
export function stateFolder(...names: string[]): string {
  return join(named("XDG_STATE_HOME") ?? join(homedir(), ".local", "state"), "handrail", ...names);
}

/** The folders that may hold Handrail's settings. The first that has a file counts. */
export function configFolders(): string[] {
  const usual = join(homedir(), ".config");
  return [...new Set([named("XDG_CONFIG_HOME") ?? usual, usual])].map((base) => join(base, "handrail"));
}

/** The folder that an XDG variable names. The specification says to ignore a relative path. */
function named(variable: string): string | undefined {
  const path = process.env[variable] ?? "";
  return isAbsolute(path) ? path : undefined;
}
