import { stripVTControlCharacters } from "node:util";
import { withRun } from "../background/find-run.js";
import { inert, type JsonOption, note, report, write } from "../terminal/output.js";

/** `handrail logs`: prints a run's output. With `--follow` it waits for the end, and fails if the run did. */
export function logs(id: string, options: JsonOption & { follow?: boolean }): Promise<number> {
  // With its reader gone there is nothing left to follow, and this command changes nothing.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  return withRun(id, async (runs, { runId, status, summary, error }) => {
    const chunks: Buffer[] = [];
    const show = options.json ? (chunk: Buffer) => chunks.push(chunk) : printer();
    let isEmpty = true;
    for await (const chunk of runs.log(runId, { follow: options.follow })) {
      show(chunk);
      isEmpty = false;
    }
    const result = options.follow ? await runs.wait(runId) : undefined;
    const output = Buffer.concat(chunks).toString();
    report(options, { runId, status: result?.status ?? status, error: result?.error, output }, []);
    if (result && !options.json) note([`${runId}: ${result.status}. ${result.error ?? ""}`.trim()]);
    else if (isEmpty && !options.json) note([`${runId} has no log. ${error ?? summary ?? ""}`.trim()]);
    return result && result.status !== "completed" ? 1 : 0;
  });
}

/** A pipe gets the exact bytes. A terminal gets only their text. */
function printer(): (chunk: Buffer) => void {
  if (!process.stdout.isTTY) return write;
  const decoder = new TextDecoder();
  return (chunk) => write(inert(stripVTControlCharacters(decoder.decode(chunk, { stream: true }))));
}
