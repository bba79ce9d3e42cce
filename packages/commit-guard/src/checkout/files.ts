import { type BigIntStats, readFile } from "node:fs";
import { lstat } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";

const PARALLEL_CALLS = 8;
const MAX_BUSY_MS = 4;

/** Awaits a file system call, and gives `undefined` if there is no such file. */
export async function ifPresent<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Whether a call failed in one of these ways. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** What is at a location, without following a link there. */
export function inspect(location: string | Buffer): Promise<BigIntStats | undefined> {
  return ifPresent(lstat(location, { bigint: true }));
}

/** A file's text, or `undefined` if there is no such file. */
export async function readText(location: string): Promise<string | undefined> {
  return (await readBytes(location))?.toString();
}

/** A file's content, or `undefined` if there is no such file. */
export function readBytes(location: string | Buffer): Promise<Buffer | undefined> {
  // For a small file the callback form costs less than `fs/promises`, which makes a handle.
  return ifPresent(promisify(readFile)(location));
}

/** Maps a few items at a time, so that thousands of files exhaust neither descriptors nor the event loop. */
export async function mapFiles<T, R>(items: Iterable<T>, map: (item: T) => R | Promise<R>): Promise<R[]> {
  const queue = [...items].entries();
  const results: R[] = [];
  let restedAt = performance.now();
  let rest: Promise<void> | undefined;
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) {
      if (performance.now() - restedAt > MAX_BUSY_MS) {
        rest ??= nextTurn().then(() => {
          [restedAt, rest] = [performance.now(), undefined];
        });
        await rest;
      }
      results[index] = await map(item);
    }
  };
  // Waiting for all keeps a straggler from writing after the caller has released its lock.
  const outcomes = await Promise.allSettled(Array.from({ length: PARALLEL_CALLS }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return results;
}

/** The items in lists, by key and in their order. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Like `Promise.all` for two, but a failure waits for the other, which may be writing under the caller's lock. */
export async function together<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}
