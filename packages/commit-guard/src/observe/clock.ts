import { constants, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

/** A kernel's tick is at most 10 ms. A file system that keeps whole seconds is not waited for. */
const MOST_WAITS = 12;

/**
 * A time, in milliseconds, that is later than the stamp of every file written so far and no later than that of
 * any to come. Stamps move in ticks, so this waits for the next one.
 */
export async function nextFileTime(stateFolder: string): Promise<number> {
  const start = await readClock(stateFolder);
  let now = start;
  for (let waits = 0; now <= start && waits < MOST_WAITS; waits++) {
    await delay(1);
    now = await readClock(stateFolder);
  }
  return now;
}

/** The system's clock runs ahead of the one that stamps files, so ask the latter. */
export async function readClock(stateFolder: string): Promise<number> {
  const file = join(stateFolder, "clock");
  // Writing in place spares the flush that ext4 makes after a truncation.
  await writeFile(file, "\n", { mode: 0o600, flag: constants.O_WRONLY | constants.O_CREAT });
  return Math.floor((await stat(file)).mtimeMs);
}
