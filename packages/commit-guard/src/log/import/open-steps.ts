import type { Began, Entry, Seen } from "../entry.js";
import { UNSEEN } from "../version.js";
import type { AgentRecord, OpenStep } from "./released.js";
import type { Writer } from "./writer.js";

/** Writes a step that had not ended, so that its `end` can still come. */
export function writeOpenStep(writer: Writer, open: OpenStep, record: AgentRecord | undefined): void {
  const { baseline, startedAt: at, record: id, prefix, unit } = open;
  const { entries } = writer;
  const files = sightingsOf(baseline);
  if (isWritten(writer, open)) {
    // What was there beside its changes was there before it began, as far as anyone knows.
    const others = files.filter(([path]) => !writer.files.has(path));
    entries.splice(entries.findIndex(isStartOf(open)), 0, { type: "seen", files: others, seq: 0, at });
    for (const [index, entry] of entries.entries()) entry.seq = index + 1;
  } else {
    writer.see(at, files, baseline.askedGit ? { head: baseline.head } : {});
    resume(writer.begin(at, { id, prefix }, unit ?? record?.unit ?? 0, { scope: [] }), open);
  }
  if (unit !== undefined) writer.add(at, { type: "turn", turn: writer.nextTurn(), agent: id });
}

/** Whether an open step's start has been written. */
export function isWritten({ entries }: Writer, open: OpenStep): boolean {
  return entries.some(isStartOf(open));
}

/** Makes an entry the start of an open step. */
export function resume(
  began: Entry<Began>,
  { uid, key, opener, scope, baseline, uncertain }: OpenStep,
): void {
  const { paths, named, leaveOut } = scope;
  Object.assign(began, {
    step: uid,
    key,
    opener,
    writes: named ? "paths" : "all",
    scope: paths,
    targets: named ? paths : undefined,
    leaveOut,
    locks: [],
    asksGit: baseline.askedGit,
    clock: baseline.clock,
    isUncertain: uncertain,
  } satisfies Partial<Began>);
}

function isStartOf({ uid }: OpenStep): (entry: Entry) => boolean {
  return (entry) => entry.type === "began" && entry.step === uid;
}

function sightingsOf({ files, ignored, askedGit }: OpenStep["baseline"]): Seen["files"] {
  const folders = ignored.filter((path) => !files.some((file) => file.path === path));
  const all: typeof files = [...files, ...folders.map((path) => ({ path, version: UNSEEN }))];
  return all.map(({ path, version: disk, head, index }) =>
    askedGit && head === undefined
      ? [path, { disk, head: null, index: null, isIgnored: true }]
      : [path, { disk, head, index }],
  );
}
