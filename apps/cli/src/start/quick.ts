import { reportFailure } from "../terminal/failure.js";

async function run([name, ...args]: string[]): Promise<number> {
  if (name === "hook") return (await import("../commands/hook.js")).hook(args);
  return (await import("../commands/check.js")).check(args);
}

void run(process.argv.slice(2))
  .catch(reportFailure)
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
