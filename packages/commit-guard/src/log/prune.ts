import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import type { Timeline } from "../attribute/timeline/events.js";
import { readTimeline } from "../attribute/timeline/timeline.js";
import type { Checkout } from "../checkout/checkout.js";
import { inspect, mapFiles } from "../checkout/files.js";
import { compact } from "./compact.js";
import type { Entry, Fact } from "./entry.js";
import { type Folded, readEntries, writeEntries } from "./file.js";
import type { Fold } from "./fold.js";
import { contentKey, type Version, versionOf } from "./version.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const MIN_BYTES = 1024 * 1024;
/** Pruning reads the whole log, so the longer that is, the more must have gathered. */
const BYTES_PER_LOG_BYTE = 32;
/** Of a file that no step has changed: how many of its saves are kept, and of the versions that a step could have copied. */
const MAX_VERSIONS = 3;

/** Whether enough contents have gathered, or enough time has passed. */
export function isPruningDue({ fold, end }: Folded): boolean {
  return (
    fold.bytesSincePruned > Math.max(MIN_BYTES, end * BYTES_PER_LOG_BYTE) ||
    Date.now() - (fold.prunedAt ?? 0) > DAY_MS
  );
}

/** Drops old entries, the contents that nothing needs, and what crashes left. Gives the fact that says so. */
export async function prune({ state, keepDays }: Checkout, fold: Fold): Promise<Fact> {
  const fact: Fact = { type: "pruned", turn: fold.turn };
  const all = await readEntries(state);
  const entries = compact(all, Date.now() - keepDays * DAY_MS);
  if (entries !== all)
    await writeEntries(state, [...entries, { ...fact, seq: fold.seq + 1, at: Date.now() }]);

  // A record of the first version that could not be imported may refer to anything.
  if (!(await inspect(join(state, "records")))) {
    const used = new Set([...neededVersions(readTimeline(entries), entries)].map(contentKey));
    const unused = (await readdir(join(state, "contents"))).filter((name) => !used.has(name));
    await mapFiles(unused, (name) => rm(join(state, "contents", name), { force: true }));
  }
  const scratch = join(state, "scratch");
  for (const name of (await unlessMissing(readdir(scratch))) ?? []) {
    const age = Date.now() - Number((await inspect(join(scratch, name)))?.mtimeMs);
    if (age > DAY_MS) await rm(join(scratch, name), { recursive: true, force: true });
  }
  return fact;
}

function* neededVersions({ files }: Timeline, entries: Entry[]): Generator<Version> {
  const makings: number[] = [];
  const saves = new Map<string, Version[]>();
  const restored = new Set<string>();
  for (const entry of entries) {
    if (entry.type === "ended") yield* entry.former?.map(([, version]) => version) ?? [];
    if (entry.type === "reverted") yield* entry.files.map(([, version]) => version);
    if (entry.type !== "saved") continue;
    if (entry.isRestored) restored.add(entry.path);
    const versions = [entry.content, ...(entry.former ? [entry.former] : [])];
    if (entry.isRestored || files.get(entry.path)?.isTouched) yield* versions;
    else saves.set(entry.path, [...(saves.get(entry.path) ?? []).slice(-MAX_VERSIONS), ...versions]);
  }
  for (const versions of saves.values()) yield* versions;
  for (const { isTouched, events } of files.values())
    for (const event of isTouched ? events : [])
      if (event.type === "change" && event.author.kind === "agent" && event.from?.kind === "absent")
        makings.push(event.author.seq);
  const moments = [...new Set(makings)].sort((a, b) => b - a);

  for (const { path, isTouched, events, stagings, now } of files.values()) {
    yield* [now.disk, versionOf(now.index)];
    const changes = events.flatMap((event) =>
      event.type === "change" || event.type === "revert" ? event : [],
    );
    if (isTouched || restored.has(path)) {
      yield* stagings.map(({ from }) => versionOf(from));
      for (const change of changes) {
        if (change.disk) yield change.disk;
        if (change.type === "revert" && change.seen) yield change.seen;
        if (change.type === "change") yield* change.parked?.map(({ object }) => versionOf(object)) ?? [];
      }
      continue;
    }
    // To keep every save of the person's would fill the store. A step that makes a file is the likeliest to copy one.
    const writes = changes.flatMap((change) =>
      change.type === "change" && change.disk ? { disk: change.disk, seq: change.author.seq } : [],
    );
    const copied = new Set(
      writes.length > 1
        ? moments.flatMap((seq) => writes.findLast((write) => write.seq < seq)?.disk ?? [])
        : [],
    );
    yield* [...copied].slice(0, MAX_VERSIONS);
  }
}
