import { ABSENT, type FileState, sameState } from "@handrail/worktree-merge";
import type { Author } from "../../attribute/author.js";
import { type Load, replay } from "../../attribute/replay.js";
import { selectedParts } from "../../attribute/select.js";
import { type FileLog, writesOf } from "../../attribute/timeline/events.js";
import { takeBack } from "../../attribute/undo/take-back.js";
import { type Content, isText, sameContent, underName } from "../../attribute/weave/content.js";
import { NO_FILE, UNSEEN, type Version, whyNotKept } from "../../log/version.js";
import type { Contents } from "../../observe/contents.js";
import type { Reader } from "../../observe/reader.js";
import { readVersion, stateOf, withEndingsLike } from "../../observe/states.js";
import { conflictOf, wholeConflict } from "../../plan/conflict.js";
import type { Reversal } from "../../plan/plans.js";
import type { Survey } from "../survey.js";
import type { Unstored } from "./moves.js";

const UNPROVEN =
  "It was written and committed during a step, perhaps by the person. To undo it, name its path.";
const GONE = "Its earlier content is no longer kept.";

interface Planning {
  survey: Survey;
  contents: Contents;
  reader: Reader;
  reversal: Reversal;
  unstored: Unstored[];
}

/** A file as it is and as it is to be, with what it takes to turn those into bytes. */
interface Rewriting {
  inHead: Content | null;
  from: Content | null;
  to: Content | null;
  owners: Author[];
  load: Load;
  /** By id: the version that each content was loaded from. */
  versions: Map<string, Version>;
}

/** Adds one file's writes or conflicts to a reversal. */
export async function planFile(planning: Planning, file: FileLog): Promise<void> {
  const { survey, contents, reversal } = planning;
  const versions = new Map<string, Version>();
  const load = contents.loaderOf(file, ({ id }, version) => {
    if (version.kind === "stored" || versions.get(id)?.kind !== "stored") versions.set(id, version);
  });
  const weave = await replay(file, load);
  const { inHead, onDisk: from } = weave;
  const { selection } = reversal.order;
  if (selection.hunks) reversal.hunks.push(...selectedParts(weave, selection).map(({ id }) => id));
  const { clashes, undone, isOvertaken } = takeBack(weave, file.paths, reversal.order);
  reversal.isOvertaken ||= isOvertaken;
  if (clashes.length === 0 && sameContent(from, weave.onDisk)) return;
  reversal.held.push(...file.paths);

  const isUnproven =
    !selection.paths && writesOf(file).some((write) => write.isUnproven && undone.has(write.author));
  const reason = isUnproven ? UNPROVEN : clashes.length > 0 && whyNoConflict(survey, file);
  if (reason) return void reversal.skipped.push({ path: file.path, reason });
  reversal.conflicts.push(...clashes.map((clash) => conflictOf(file.path, clash, weave)));
  for (const path of file.paths)
    await planWrite(planning, path, { inHead, from, to: weave.onDisk, owners: [...undone], load, versions });
}

/** Why a file that has changed again is skipped, if it is not worth stopping the undo for. */
function whyNoConflict({ checkout }: Survey, file: FileLog): string | undefined {
  const isIncidental = writesOf(file).findLast(({ author }) => author.kind === "agent")?.isIncidental;
  const whyNot = whyNotKept(file.now.disk, checkout.maxFileBytes);
  return whyNot ?? (isIncidental ? "It is ignored, and has changed again since." : undefined);
}

/** Plans the write under one of a file's names. */
async function planWrite(planning: Planning, path: string, rewriting: Rewriting): Promise<void> {
  const { survey, contents, reader, reversal, unstored } = planning;
  const { inHead, from, to, owners, load, versions } = rewriting;
  const [old, next] = [underName(path, from), underName(path, to)];
  if (sameContent(old, next)) return;
  const listed = survey.timeline.files.get(path)?.now.disk ?? NO_FILE;
  const now = listed.kind === "blob" ? (await reader.read(path)).disk : listed;
  const before = now.kind === "blob" ? undefined : await readVersion(survey.log, path, now);
  const known = next ? versions.get(next.id) : NO_FILE;
  const sibling =
    before?.kind === "file" ? before.content : await contents.raw(versions.get(from?.id ?? "") ?? UNSEEN);
  const after = next ? await toWorkingFile(planning, path, next, known, sibling) : ABSENT;

  // A file that we could not bring back is never overwritten or removed.
  if (!before || !after) {
    const reason = whyNotKept(before ? (known ?? UNSEEN) : now, survey.checkout.maxFileBytes) ?? GONE;
    return void unstored.push({ path, now, wanted: known ?? UNSEEN, reason });
  }
  // Git took the file for clean, and it is not.
  if (now !== listed && (await load(now, inHead))?.id !== old?.id && contents.conversionOf(path) !== "filter")
    return void reversal.conflicts.push(wholeConflict(path, "file"));
  if (sameState(before, after)) return;
  const permissions = permissionsOf(known, [...versions.values()]);
  reversal.writes.push({ path, before, after, permissions, contents: [old, next], owners });
}

/** Those that the file had with this content, or else last had. What comes from git gets git's. */
function permissionsOf(known: Version | undefined, all: Version[]): number | undefined {
  if (known?.kind === "blob") return undefined;
  return [...all, known].findLast((version) => version?.kind === "stored")?.permissions;
}

/** The very bytes that the file once had, if it had these lines; else the lines with the file's own endings. */
async function toWorkingFile(
  { survey, contents }: Planning,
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
