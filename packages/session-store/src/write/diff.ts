import type { Json } from "../format/json.js";
import type { Splice } from "../format/records.js";

type CanAnchor = (message: Json) => boolean;

/** The splices that turn `stored` into `wanted`, in linear time. Not always the shortest when messages move. */
export function diff(stored: Json[], wanted: Json[]): Splice<Json>[] {
  // A message that repeats, such as "continue", could line up the wrong parts, so those that occur once go first.
  return align(stored, wanted, occursOnceIn(stored)).flatMap(({ at, remove, insert }) => {
    const removed = stored.slice(at, at + remove);
    const same = commonEnding(removed, insert);
    const finer = align(removed.slice(0, remove - same), insert.slice(0, insert.length - same), () => true);
    return finer.map((splice) => ({ ...splice, at: at + splice.at }));
  });
}

function occursOnceIn(messages: Json[]): CanAnchor {
  let counts: Map<Json, number> | undefined;
  return (message) => {
    // Counted on demand: a save that only adds messages never asks.
    counts ??= messages.reduce(
      (all, each) => all.set(each, (all.get(each) ?? 0) + 1),
      new Map<Json, number>(),
    );
    return counts.get(message) === 1;
  };
}

function commonEnding(a: Json[], b: Json[]): number {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) length++;
  return length;
}

function align(stored: Json[], wanted: Json[], canAnchor: CanAnchor): Splice<Json>[] {
  const splices: Splice<Json>[] = [];
  let [at, to] = [0, 0];
  while (at < stored.length || to < wanted.length) {
    if (stored[at] === wanted[to]) {
      at++;
      to++;
      continue;
    }
    const [nextAt, nextTo] = nextAnchor(stored, at, wanted, to, canAnchor) ?? [stored.length, wanted.length];
    splices.push({ at, remove: nextAt - at, insert: wanted.slice(to, nextTo) });
    [at, to] = [nextAt, nextTo];
  }
  return splices;
}

/** Walks both lists in step, to the first anchor that each has shown. */
function nextAnchor(
  stored: Json[],
  at: number,
  wanted: Json[],
  to: number,
  canAnchor: CanAnchor,
): [number, number] | undefined {
  const inStored = new Map<Json, number>();
  const inWanted = new Map<Json, number>();
  for (let i = at, j = to; i < stored.length || j < wanted.length; i++, j++) {
    const [old, next] = [stored[i], wanted[j]];
    if (old !== undefined && !inStored.has(old)) inStored.set(old, i);
    if (next !== undefined && !inWanted.has(next)) inWanted.set(next, j);
    for (const message of [old, next]) {
      if (message === undefined) continue;
      const [nextAt, nextTo] = [inStored.get(message), inWanted.get(message)];
      if (nextAt !== undefined && nextTo !== undefined && canAnchor(message)) return [nextAt, nextTo];
    }
  }
  return undefined;
}
