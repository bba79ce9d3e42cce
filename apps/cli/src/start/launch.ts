import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { writeOnce } from "../terminal/descriptors.js";
import { runWithCodeCache } from "./code-cache.js";

/** Hosts call `hook` around every tool, so it and `check` have a bundle of their own, without commander. */
function launch([name, ...rest]: string[]): Promise<unknown> {
  if (name === "--version") return writeOnce(`${manifest.version}\n`);
  const isQuick = (name === "hook" || name === "check") && !rest.includes("--help") && !rest.includes("-h");
  return isQuick
    ? runWithCodeCache(join(__dirname, "quick.cjs"))
    : import(pathToFileURL(join(__dirname, "index.js")).href);
}

void launch(process.argv.slice(2));
