import manifest from "../package.json" with { type: "json" };
import { reportFailure } from "./terminal/failure.js";
import { write } from "./terminal/output.js";

/** Hosts call `hook` around every tool, so it and `check` load nothing that they do not use. */
async function main(args: string[]): Promise<number> {
  const [name, ...rest] = args;
  if (name === "--version" || name === "-V") {
    write(`${manifest.version}\n`);
    return 0;
  }
  const wantsHelp = rest.includes("--help") || rest.includes("-h");
  if (name === "hook" && !wantsHelp) return (await import("./commands/hook.js")).hook(rest);
  if (name === "check" && !wantsHelp) return (await import("./commands/check.js")).check(rest);
  return (await import("./program/program.js")).runProgram(args, manifest.version);
}

process.exitCode = await main(process.argv.slice(2)).catch(reportFailure);
