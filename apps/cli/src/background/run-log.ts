import { once } from "node:events";
import { createWriteStream, type WriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { finished } from "node:stream/promises";
import { stateFolder } from "../state-folder.js";

const HEAD_BYTES = 16 * 1024 * 1024;
const TAIL_BYTES = 64 * 1024;

/** The file with a run's output. */
export function logPath(runId: string): string {
  return join(stateFolder("logs"), `${runId}.log`);
}

/** Writes a run's output as it arrives. Of a very long one it keeps the head and the tail. */
export class RunLog {
  readonly #file: WriteStream;
  readonly #failure: Promise<unknown>;
  #size = 0;
  #tail = Buffer.alloc(0);

  private constructor(file: WriteStream) {
    this.#file = file;
    this.#failure = finished(file).catch((error: unknown) => error);
  }

  /** Starts the log of a run. */
  static async open(runId: string): Promise<RunLog> {
    const path = logPath(runId);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const file = createWriteStream(path, { mode: 0o600 });
    await once(file, "open");
    return new RunLog(file);
  }

  /** Adds output of either stream. */
  write(chunk: Buffer): void {
    const room = Math.max(0, HEAD_BYTES - this.#size);
    this.#size += chunk.length;
    if (room > 0) this.#file.write(chunk.subarray(0, room));
    if (chunk.length > room)
      this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-TAIL_BYTES);
  }

  /** Writes the tail. Throws if any of the log could not be written. */
  async close(): Promise<void> {
    const omitted = this.#size - HEAD_BYTES - this.#tail.length;
    if (omitted > 0) this.#file.write(`\n[${omitted} bytes left out]\n`);
    this.#file.end(this.#tail);
    const failure = await this.#failure;
    if (failure) throw failure;
  }
}
