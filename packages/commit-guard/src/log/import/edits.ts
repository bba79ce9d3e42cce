import type { GitObject } from "@handrail/git-runner";
import { groupBy } from "../../checkout/files.js";
import { pathsOf } from "../../checkout/paths.js";
import type { Began, Entry, Seen, Sighting, Stashed } from "../entry.js";
import { contentKey, type Version } from "../version.js";
import { isWritten, resume } from "./open-steps.js";
import type { AgentRecord, Edit, OpenStep } from "./released.js";
import type { Writer } from "./writer.js";

/** Steps that nest recorded one change twice, within about this time. */
const SAME_MOMENT_MS = 2000;

/** All that the first version has stored, and those of its edits that have been written. */
export interface Stored {
  records: AgentRecord[];
  steps: OpenStep[];
  written: Set<Edit>;
}

/** One record's edits at one moment. */
interface Moment {
  record: AgentRecord;
  edits: [Edit, ...Edit[]];
}

/** Writes a file of the person's that a step could have copied. */
export function writeBystander(
  writer: Writer,
  { path, version, base, at }: AgentRecord["bystanders"][number],
): void {
  const known = writer.files.get(path) ?? { head: objectOf(base), index: objectOf(base) };
  writer.see(at, [[path, { ...known, disk: version }]]);
}

/** Writes one record's edits at one moment as a step or an undo, and the commits that took them. */
export function writeEdits(writer: Writer, stored: Stored, record: AgentRecord, all: Edit[]): void {
  const [first, ...rest] = all.filter((edit) => !stored.written.has(edit));
  if (!first) return;
  const edits: Moment["edits"] = [first, ...rest];
  const { at, heads, reversal } = first;
  writer.see(
    at,
    edits.map((edit) => [edit.path, sightingBefore(writer, edit)]),
    { head: heads[0] },
  );
  const after: Seen["files"] = edits.map((edit) => [edit.path, sightingAfter(writer, edit)]);
  if (reversal) writer.revert(at, [0], record.id, after);
  else writeStep(writer, stored, { record, edits }, after);
  for (const [sha, group] of groupBy(edits, ({ committed }) => committed))
    if (sha) writeCommit(writer, at, sha, pathsOf(group));
  for (const edit of edits) stored.written.add(edit);
}

function writeStep(writer: Writer, stored: Stored, moment: Moment, after: Seen["files"]): void {
  const { edits } = moment;
  const [{ at, heads, owner, awaits, uncertain }] = edits;
  const said = {
    targets: pathsOf(edits.filter(({ ignored }) => !ignored)),
    isUncertain: uncertain,
    locks: ["imported"],
  };
  const steps = [moment, ...takeTwins(stored, moment)].map((each) =>
    writer.begin(at, each.record, each.edits[0].unit, { ...said, scope: pathsOf(each.edits) }),
  );
  const isOwnCommit = heads[0] !== heads[1] && !edits.some(({ headMove }) => headMove);
  writer.see(at, after, { head: heads[1], commits: heads[1] && isOwnCommit ? [heads[1]] : undefined });
  // An open step's end makes its earlier changes the agent's, so those stay under that step.
  const waiting = stored.steps.find(({ uid }) => awaits?.includes(uid));
  if (waiting && !isWritten(writer, waiting)) resume(steps[0] as Entry<Began>, waiting);
  const isGivenUp = (owner === "unknown" && !waiting) || undefined;
  for (const { step } of steps) if (step !== waiting?.uid) writer.add(at, { type: "ended", step, isGivenUp });
}

/** The same changes in other records, which now count as written. */
function takeTwins({ records, written }: Stored, { record, edits }: Moment): Moment[] {
  const [{ at, owner }] = edits;
  const keyOf = ({ path, before, after }: Edit): string =>
    `${contentKey(before)} ${contentKey(after)} ${path}`;
  const keys = new Set(edits.map(keyOf));
  const isTwin = (edit: Edit): boolean =>
    Math.abs(edit.at - at) < SAME_MOMENT_MS &&
    !written.has(edit) &&
    edit.owner === owner &&
    keys.has(keyOf(edit));
  return records.flatMap((other): Moment[] => {
    const [first, ...rest] = other === record ? [] : other.edits.filter(isTwin);
    if (!first) return [];
    for (const edit of [first, ...rest]) written.add(edit);
    return [{ record: other, edits: [first, ...rest] }];
  });
}

function writeCommit(writer: Writer, at: number, sha: string, paths: string[]): void {
  const files = paths.map((path): [string, GitObject | null, GitObject | null] => {
    const head = writer.inCommit(sha, path);
    writer.files.set(path, { ...(writer.files.get(path) as Sighting), head, index: head });
    return [path, head, head];
  });
  writer.add(at, { type: "committed", sha, files });
}

function sightingBefore(writer: Writer, { path, before, heads, unstaged, ignored, exposed }: Edit): Sighting {
  const head = writer.inCommit(heads[0], path);
  return {
    disk: before,
    head,
    index: unstaged ? objectOf(unstaged.version) : head,
    isIgnored: ignored ?? exposed,
  };
}

function sightingAfter(writer: Writer, { path, after, heads, parked, ignored }: Edit): Sighting {
  const head = writer.inCommit(heads[1], path);
  const stashed = parked?.map(({ base, version, doubtful }): Stashed => {
    const hasNoText = version.kind === "absent" || contentKey(base) === contentKey(version);
    const applied = doubtful ? "maybe" : hasNoText ? "yes" : undefined;
    return { stash: "", base: objectOf(base), object: objectOf(version), applied };
  });
  return { disk: after, head, index: head, isIgnored: ignored, stashed };
}

function objectOf(version: Version): GitObject | null {
  return version.kind === "blob" ? { mode: version.mode, id: version.id } : null;
}
