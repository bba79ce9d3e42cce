import { createReadStream } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { withRun } from "../background/find-run.js";
import { logPath } from "../background/run-log.js";
import { inert, type JsonOption, note, report, write } from "../terminal/output.js";

const POLL_MS = 100;

/** `handrail logs`: prints a run's output. With `--follow` it waits for the end, and fails if the run did. */
export function logs(id: string, options: JsonOption & { follow?: boolean }): Promise<number> {
  // With its reader gone there is nothing left to follow, and this command changes nothing.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  return withRun(id, async (runs, { runId, status }) => {
    const ending = options.follow ? runs.wait(runId) : undefined;
    const chunks: Buffer[] = [];
    const show = options.json ? (chunk: Buffer) => chunks.push(chunk) : printer();
    for await (const chunk of tail(logPath(runId), ending)) show(chunk);
    const result = await ending;
    const output = Buffer.concat(chunks).toString();
    report(options, { runId, status: result?.status ?? status, error: result?.error, output }, []);
    if (result && !options.json) note([`${runId}: ${result.status}. ${result.error ?? ""}`.trim()]);
    return result && result.status !== "completed" ? 1 : 0;
  });
}

/** A pipe gets the exact bytes. A terminal gets only their text. */
function printer(): (chunk: Buffer) => void {
  if (!process.stdout.isTTY) return write;
  const decoder = new TextDecoder();
  return (chunk) => write(inert(stripVTControlCharacters(decoder.decode(chunk, { stream: true }))));
}

/** Reads a file that may still be growing, until `ending` settles. */
async function* tail(path: string, ending: Promise<unknown> | undefined): AsyncGenerator<Buffer> {
  let start = 0;
  for (let isLast = ending === undefined; ; ) {
    try {
      for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
        start += chunk.length;
        yield chunk;
      }
    } catch (error) {
      // A run has no log before its command starts, or after it is discarded.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
    if (isLast) return;
    isLast = (await Promise.race([ending, delay(POLL_MS)])) !== undefined;
  }
}
