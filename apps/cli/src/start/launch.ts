import manifest from "../../package.json" with { type: "json" };
import { writeOnce } from "../terminal/descriptors.js";
import { loadBundle } from "./code-cache.js";

/** Hosts and editors call these around every tool and save, so they have a bundle of their own, without commander. */
const QUICK = ["hook", "check", "saved"];

/** Runs the command if it is one that must start fast, and says whether it was. */
export function launchQuickly([name = "", ...rest]: string[]): boolean {
  const wantsHelp = rest.includes("--help") || rest.includes("-h");
  if (name === "--version") void writeOnce(`${manifest.version}\n`);
  else if (QUICK.includes(name) && !wantsHelp) loadBundle("quick");
  else return false;
  return true;
}
