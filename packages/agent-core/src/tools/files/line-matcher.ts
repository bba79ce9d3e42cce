import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** A line that matched, and where in it the match starts. */
interface Match {
  index: number;
  column: number;
}

// Kept as text, so that the thread needs no file of the app's: those can be replaced while we run.
const SOURCE = `
const { parentPort, workerData: pattern } = require("node:worker_threads");
parentPort.on("message", (text) => {
  const matches = text.split("\\n").map((line, index) => ({ index, column: line.search(pattern) }));
  parentPort.postMessage(matches.filter(({ column }) => column >= 0));
});`;

/** Runs a regular expression on a thread of its own, which can be stopped however long it backtracks. */
export class LineMatcher {
  readonly #worker: Worker;
  readonly #failed = new AbortController();

  constructor(pattern: RegExp) {
    this.#worker = new Worker(SOURCE, { eval: true, workerData: pattern, execArgv: [] });
    this.#worker.on("error", (error) => this.#failed.abort(error));
  }

  async match(lines: string[], signal: AbortSignal): Promise<Match[]> {
    this.#failed.signal.throwIfAborted();
    if (lines.length === 0) return [];
    this.#worker.postMessage(lines.join("\n"));
    const [matches] = await once(this.#worker, "message", { signal });
    return matches;
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
