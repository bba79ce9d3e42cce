import { jsonOptionIn, reportFailure } from "../terminal/failure.js";

/** Runs a command that has a bundle of its own, and ends the process. */
export async function runQuickly(command: (args: string[]) => Promise<number>): Promise<void> {
  const args = process.argv.slice(3);
  const exitCode = await command(args).catch((error) => reportFailure(error, jsonOptionIn(args)));
  // Taking the heap apart is a good part of such a short run. Windows may still be writing to a pipe.
  if (process.platform !== "win32") process.exit(exitCode);
  process.exitCode = exitCode;
}
