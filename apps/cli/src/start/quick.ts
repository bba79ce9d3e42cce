import { reportFailure } from "../terminal/failure.js";

async function run([name, ...args]: string[]): Promise<number> {
  if (name === "hook") return (await import("../commands/hook.js")).hook(args);
  if (name === "saved") return (await import("../commands/saved.js")).saved(args);
  return (await import("../commands/check.js")).check(args);
}

void run(process.argv.slice(2))
  .catch(reportFailure)
  .then((exitCode) => {
    // Taking the heap apart is a good part of such a short run. Windows may still be writing to a pipe.
    if (process.platform !== "win32") process.exit(exitCode);
    process.exitCode = exitCode;
  });
