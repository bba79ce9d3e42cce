import { fstatSync, readSync, writeSync } from "node:fs";

// `process.stdin` and `process.stdout` load Node's streams and sockets, which a hook call has no time for.

const CHUNK_BYTES = 65_536;
const RETRY_MS = 2;

/** Whether stdin is a terminal. */
export function stdinIsTerminal(): boolean {
  return fstatSync(0).isCharacterDevice() && process.stdin.isTTY === true;
}

/** Reads stdin to its end, or returns null as soon as it passes `maxBytes`. */
export async function readStdin(maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= maxBytes; ) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = await transfer(() => readSync(0, buffer));
    if (count === 0) return Buffer.concat(chunks);
    chunks.push(buffer.subarray(0, count));
    size += count;
  }
  return null;
}

/** Writes a command's whole output to stdout. */
export async function writeOnce(text: string): Promise<void> {
  // A Windows console takes UTF-8 only through Node's stream.
  if (process.platform === "win32") return void process.stdout.write(text);
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    const count = await transfer(() => writeSync(1, rest));
    if (count === 0) return;
    rest = rest.subarray(count);
  }
}

/** Waits out a pipe that our parent made non-blocking. Gives 0 if its other end is closed. */
async function transfer(attempt: () => number): Promise<number> {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF" || code === "EPIPE") return 0;
      if (code !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
