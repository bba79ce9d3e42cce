import { once } from "node:events";
import { createWriteStream, type WriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { finished } from "node:stream/promises";
import { logsDir } from "../host/shared-dirs.js";

const HEAD_BYTES = 16 * 1024 * 1024;
const TAIL_BYTES = 64 * 1024;

/** The file with a run's log. */
export function logPath(stateDir: string, runId: string): string {
  return join(logsDir(stateDir), `${runId}.log`);
}

/** Adds one attempt's output to a run's log as it arrives. Of a very long one it keeps the head and the tail. */
export class RunLog {
  #file: Promise<WriteStream> | undefined;
  #size = 0;
  #tail = Buffer.alloc(0);
  #isClosed = false;

  constructor(readonly path: string) {}

  /** The first output makes the file. */
  write(output: string | Uint8Array): void {
    if (this.#isClosed) return;
    const chunk = Buffer.from(output);
    const room = Math.max(0, HEAD_BYTES - this.#size);
    this.#size += chunk.length;
    if (room > 0) this.#append(chunk.subarray(0, room));
    if (chunk.length > room)
      this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-TAIL_BYTES);
  }

  /** Writes the tail. Throws if any of the log could not be written. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const omitted = this.#size - HEAD_BYTES - this.#tail.length;
    if (omitted > 0) this.#append(`\n[${omitted} bytes left out]\n`);
    const file = await this.#file;
    if (file) await finished(file.end(this.#tail));
  }

  /** A failure is for {@link close} to report. */
  #append(data: string | Buffer): void {
    this.#file ??= this.#open();
    this.#file.then((file) => file.write(data)).catch(() => {});
  }

  async #open(): Promise<WriteStream> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const file = createWriteStream(this.path, { flags: "a", mode: 0o600 }).on("error", () => {});
    await once(file, "open");
    return file;
  }
}
