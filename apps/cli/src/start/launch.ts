import manifest from "../../package.json" with { type: "json" };
import { writeOnce } from "../terminal/descriptors.js";
import { loadBundle } from "./code-cache.js";

/**
 * Runs the command if it is one that must start fast, and says whether it was. Hosts call `hook` around every
 * tool, so it and `check` have bundles of their own, without commander.
 */
export function launchQuickly([name, ...rest]: string[]): boolean {
  const wantsHelp = rest.includes("--help") || rest.includes("-h");
  if (name === "--version") void writeOnce(`${manifest.version}\n`);
  else if ((name === "hook" || name === "check") && !wantsHelp) loadBundle("quick");
  else return false;
  return true;
}
