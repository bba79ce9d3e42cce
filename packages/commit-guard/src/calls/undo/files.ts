import { ABSENT, type FileState, sameState } from "@handrail/worktree-merge";
import { replay } from "../../attribute/replay.js";
import { selectedParts } from "../../attribute/select.js";
import { type FileLog, writesOf } from "../../attribute/timeline/events.js";
import { takeBack } from "../../attribute/undo/take-back.js";
import { type Content, isText, sameContent } from "../../attribute/weave/content.js";
import { askGit } from "../../checkout/checkout.js";
import { parentsOf, quotePath } from "../../checkout/paths.js";
import { contentKey, NO_FILE, UNSEEN, type Version, whyNotKept } from "../../log/version.js";
import type { Contents } from "../../observe/contents.js";
import type { Reader } from "../../observe/reader.js";
import { readVersion, stateOf, withEndingsLike } from "../../observe/states.js";
import { conflictOf, wholeConflict } from "../../plan/conflict.js";
import type { Reversal, Write } from "../../plan/plans.js";
import type { Survey } from "../survey.js";

const UNPROVEN =
  "It was written and committed during a step, perhaps by the person. To undo it, name its path.";
const GONE = "Its earlier content is no longer kept.";

/** A file whose present or wanted content is not in the store. */
export interface Unstored {
  path: string;
  now: Version;
  wanted: Version;
  reason: string;
}

interface Planning {
  survey: Survey;
  contents: Contents;
  reader: Reader;
  reversal: Reversal;
  unstored: Unstored[];
}

/** Adds one file's writes or conflicts to a reversal. */
export async function planFile(
  { survey, contents, reader, reversal, unstored }: Planning,
  file: FileLog,
): Promise<void> {
  const { log, checkout, timeline } = survey;
  const versions = new Map<string, Version>();
  const load = contents.loaderOf(file, ({ id }, version) => {
    if (version.kind === "stored" || versions.get(id)?.kind !== "stored") versions.set(id, version);
  });
  const weave = await replay(file, load);
  const { inHead, onDisk } = weave;
  const { selection } = reversal.order;
  if (selection.hunks) reversal.hunks.push(...selectedParts(weave, selection).map(({ id }) => id));
  const { clashes, undone, isOvertaken } = takeBack(weave, file.paths, reversal.order);
  reversal.isOvertaken ||= isOvertaken;
  if (clashes.length === 0 && sameContent(onDisk, weave.onDisk)) return;
  reversal.held.push(...file.paths);
  const isUnproven = writesOf(file).some(({ author, isUnproven }) => isUnproven && undone.has(author));
  if (isUnproven && !selection.paths)
    return void reversal.skipped.push({ path: file.path, reason: UNPROVEN });
  const isIncidental = writesOf(file).findLast(({ author }) => author.kind === "agent")?.isIncidental;
  const whyNot = whyNotKept(file.now.disk, checkout.maxFileBytes);
  if (clashes.length > 0 && (isIncidental || whyNot))
    return void reversal.skipped.push({
      path: file.path,
      reason: whyNot ?? "It is ignored, and has changed again since.",
    });
  reversal.conflicts.push(...clashes.map((clash) => conflictOf(file.path, clash, weave)));

  for (const path of file.paths) {
    const at = (content: Content | null): Content | null =>
      (content?.path ?? path) === path ? content : null;
    const [old, next] = [at(onDisk), at(weave.onDisk)];
    if (sameContent(old, next)) continue;
    const listed = timeline.files.get(path)?.now.disk ?? NO_FILE;
    const now = listed.kind === "blob" ? (await reader.read(path)).disk : listed;
    const before = now.kind === "blob" ? undefined : await readVersion(log, path, now);
    const known = next ? versions.get(next.id) : NO_FILE;
    const sibling =
      before?.kind === "file"
        ? before.content
        : onDisk && (await contents.raw(versions.get(onDisk.id) ?? UNSEEN));
    const after = !next
      ? ABSENT
      : await toWorkingFile({ survey, contents }, path, next, known, sibling ?? undefined);
    // A file that we could not bring back is never overwritten or removed.
    if (!before || !after) {
      const reason = whyNotKept(before ? (known ?? UNSEEN) : now, checkout.maxFileBytes) ?? GONE;
      unstored.push({ path, now, wanted: known ?? UNSEEN, reason });
    } else if (
      now !== listed &&
      (await load(now, inHead))?.id !== old?.id &&
      contents.conversionOf(path) !== "filter"
    ) {
      reversal.conflicts.push(wholeConflict(path, "file"));
    } else if (!sameState(before, after)) {
      const last = [known, ...versions.values()].findLast(
        (version, index) =>
          version?.kind === "stored" && (index === 0 || known?.kind !== "stored") && known?.kind !== "blob",
      );
      reversal.writes.push({
        path,
        before,
        after,
        permissions: last?.kind === "stored" ? last.permissions : undefined,
        contents: [old, next],
        owners: [...undone],
      });
    }
  }
}

/** The very bytes that the file once had, if it had these lines; else the lines with the file's own endings. */
async function toWorkingFile(
  { survey, contents }: Pick<Planning, "survey" | "contents">,
  path: string,
  content: Content,
  known: Version | undefined,
  sibling: Buffer | undefined,
): Promise<FileState | undefined> {
  const { mode, bytes } = content;
  const isAsItIs = ["none", "filter"].includes(contents.conversionOf(path)) || (bytes && !isText(content));
  if (bytes && isAsItIs) return stateOf(mode, bytes);
  // Git takes a file for clean with either line ending, whichever it would write itself.
  if (bytes && known?.kind !== "stored" && sibling?.includes("\n"))
    return stateOf(mode, withEndingsLike(content, sibling));
  const state =
    known && "mode" in known ? await readVersion(survey.log, path, { ...known, mode }) : undefined;
  return state ?? (bytes && stateOf(mode, bytes));
}

/** A file that is too large to store comes back if it was only moved. */
export async function planMoves(
  { checkout }: Survey,
  reversal: Reversal,
  unstored: Unstored[],
): Promise<void> {
  const settled = new Set<Unstored>();
  for (const source of unstored.filter(
    ({ now, wanted }) => now.kind === "unread" && wanted.kind === "absent",
  )) {
    const { path: from, now: version } = source;
    const place = unstored.find(
      (each) => each.now.kind === "absent" && contentKey(each.wanted) === contentKey(version),
    );
    const isAsLarge = ({ before, after }: Write): boolean =>
      before.kind === "absent" &&
      after.kind === "file" &&
      version.kind === "unread" &&
      after.content.length === version.size;
    const candidates = place ? [] : reversal.writes.filter(isAsLarge);
    const id =
      candidates[0] &&
      (await askGit(checkout, ["hash-object", "--stdin-paths"], { input: `${quotePath(from)}\n` }));
    const write = candidates.find(({ contents }) => contents[1]?.id === id);
    const path = (place ?? write)?.path;
    if (path === undefined) continue;
    reversal.moves.push({ from, path, version });
    reversal.writes = reversal.writes.filter((each) => each !== write);
    settled.add(source).add(place ?? source);
  }
  const kept = new Set(reversal.writes.flatMap(({ path }) => parentsOf(path)));
  // Of an ignored folder whose files were all kept, nothing is lost.
  for (const each of unstored)
    if (!settled.has(each) && !(each.now.kind === "absent" && kept.has(each.path)))
      reversal.skipped.push({ path: each.path, reason: each.reason });
}
