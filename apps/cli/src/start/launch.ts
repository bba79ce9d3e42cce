import manifest from "../../package.json" with { type: "json" };
import { writeOnce } from "../terminal/descriptors.js";
import { QUICK_COMMANDS, requireInBundle } from "./bundles.js";
import { runBundle } from "./code-cache.js";

/** Runs the command if it is one that must start fast, and says whether it was. */
export function launchQuickly([name = "", ...rest]: string[]): boolean {
  const wantsHelp = rest.includes("--help") || rest.includes("-h");
  if (name === "--version") void writeOnce(`${manifest.version}\n`);
  else if (QUICK_COMMANDS.includes(name) && !wantsHelp) runBundle(name, requireInBundle);
  else return false;
  return true;
}
