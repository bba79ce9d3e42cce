import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where the command keeps what belongs to no checkout. */
export function stateFolder(name: "installs" | "runs" | "logs"): string {
  const { XDG_STATE_HOME = "" } = process.env;
  const base = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local", "state");
  return join(base, "handrail", "cli", name);
}
