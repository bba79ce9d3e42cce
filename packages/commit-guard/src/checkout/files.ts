import { type BigIntStats, lstat, readFile } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { hasCode } from "@handrail/basics";

const PARALLEL_CALLS = 32;
const MAX_BUSY_MS = 4;

// These two run for each of thousands of files, where the callback forms cost half of what `fs/promises` does.

/** What is at a location, without following a link there. */
export function inspect(location: string | Buffer): Promise<BigIntStats | undefined> {
  return new Promise((resolve, reject) => lstat(location, { bigint: true }, settle(resolve, reject)));
}

/** A file's content, or `undefined` if there is no such file. */
export function readBytes(location: string | Buffer): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => readFile(location, settle(resolve, reject)));
}

function settle<T>(resolve: (value: T | undefined) => void, reject: (error: Error) => void) {
  return (error: Error | null, value: T): void =>
    error && !hasCode(error, "ENOENT", "ENOTDIR") ? reject(error) : resolve(error ? undefined : value);
}

/** A file's text, or `undefined` if there is no such file. */
export async function readText(location: string): Promise<string | undefined> {
  return (await readBytes(location))?.toString();
}

/** Maps a few items at a time, so that thousands of files exhaust neither descriptors nor the event loop. */
export async function mapFiles<T, R>(items: Iterable<T>, map: (item: T) => R | Promise<R>): Promise<R[]> {
  const all = [...items];
  const queue = all.entries();
  const results: R[] = [];
  let restedAt = Date.now();
  let rest: Promise<void> | undefined;
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) {
      if (Date.now() - restedAt > MAX_BUSY_MS) {
        rest ??= setImmediate().then(() => {
          [restedAt, rest] = [Date.now(), undefined];
        });
        await rest;
      }
      results[index] = await map(item);
    }
  };
  // Waiting for all keeps a straggler from writing after the caller has released its lock.
  const outcomes = await Promise.allSettled(
    Array.from({ length: Math.min(PARALLEL_CALLS, all.length) }, work),
  );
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
