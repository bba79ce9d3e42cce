import { within } from "../within.js";

const QUIET_MS = 25;

interface Draining {
  closed: Promise<void>;
  bytesRead: number;
}

/** Waits until the pipes close, and says whether they did. */
export async function drainUntilClosed(streams: readonly Draining[], limitMs: number): Promise<boolean> {
  const closed = Promise.all(streams.map((stream) => stream.closed));
  return (await within(limitMs, closed)) !== undefined;
}

/** Reads what an exited child left in its pipes, without waiting for a daemon that holds them open. */
export async function drainUntilQuiet(streams: readonly Draining[]): Promise<void> {
  const bytesRead = (): number => streams.reduce((sum, stream) => sum + stream.bytesRead, 0);
  // A pipe's buffer is emptied in a turn or two. Output that goes on for longer is the daemon's.
  for (let round = 0; round < 4; round++) {
    const before = bytesRead();
    if ((await drainUntilClosed(streams, QUIET_MS)) || bytesRead() === before) return;
  }
}
