import type { GitObject } from "@handrail/git-runner";
import { type Config, findCopies, type Suspect } from "@handrail/worktree-merge";
import { type Content, sameContent } from "../attribute/content.js";
import { type FileLog, isStagedByAgent, isStep, seqOf, writesOf } from "../attribute/events.js";
import type { Author } from "../attribute/line.js";
import { withNamesakes } from "../attribute/renames.js";
import { replay } from "../attribute/replay.js";
import { stepsOf } from "../attribute/select.js";
import { mapFiles } from "../checkout/files.js";
import { parentsOf, shown, within } from "../checkout/paths.js";
import type { Chosen } from "../log/entry.js";
import { versionOf } from "../log/version.js";
import type { Contents } from "../observe/contents.js";
import { planShare, planStaged } from "../plan/commit.js";
import { conflictOf, wholeConflict } from "../plan/conflict.js";
import { originalOf, personsVersions, suspectOf, type Traces, tracesOf } from "../plan/copies.js";
import { hunksOf } from "../plan/hunks.js";
import { findSkipped } from "../plan/skipped.js";
import type { Conflict, Hunk, Skip } from "../results.js";
import { filesOf } from "./selection.js";
import { openFiles, type Survey } from "./survey.js";

/** One path of a commit. Null stands for no file. Contents are as their lines are compared. */
export interface PlannedFile {
  path: string;
  head: Content | null;
  commit: Content | null;
  /** What HEAD and the index hold, and what the index must hold afterwards. */
  objects: { head: GitObject | null; index: GitObject | null };
  staged: Content | null;
  /** The commit and the index get the working file as it is. */
  isWhole: boolean;
  owners: Author[];
  hunks: Hunk[];
}

/** What a commit would do. Paths start at the checkout's root. */
export interface Plan {
  head: string | null;
  /** With what is free of the files that have conflicts. */
  files: PlannedFile[];
  conflicts: Conflict[];
  unclaimed: string[];
  skipped: Skip[];
  /** The ids of the selected hunks. */
  hunks: string[];
  /** Every name of the renamed files that it takes lines of. */
  names: string[];
  contents: Contents;
  config: Config;
}

/** How to plan. `include` names files to take whole. */
export interface Planning {
  selection: Chosen;
  include?: string[];
  withHunks?: boolean;
}

/** One file's part of a plan, as it is and as it would be if it were taken whole. */
interface Draft {
  file: FileLog;
  files: PlannedFile[];
  whole: PlannedFile[];
  conflicts: Conflict[];
  isUnclaimed: boolean;
  hunks: string[];
  suspect: Suspect | undefined;
}

/** Decides for each file what goes into a commit. */
export async function planCommit(survey: Survey, planning: Planning): Promise<Plan> {
  const { selection, include = [] } = planning;
  const { timeline, dirty, checkout } = survey;
  const isOfSteps = stepsOf(selection);
  const isEdited = ({ isTouched, events, now }: FileLog): boolean =>
    isTouched &&
    now.disk.kind !== "nested" &&
    events.some((event) => (event.type !== "change" ? event.type !== "clean" : isOfSteps(event.author)));
  const edited = withNamesakes(timeline, dirty, isEdited);
  const since = edited.reduce((first, file) => Math.min(first, firstStepIn(file)), Number.POSITIVE_INFINITY);
  const sources =
    edited.length > 0 ? [...timeline.files.values()].filter((file) => isSource(file, since)) : [];
  const { files, contents } = await openFiles(
    survey,
    [...new Set([...edited, ...sources.filter(({ isTouched }) => isTouched)])],
    sources.map(({ now }) => versionOf(now.head)),
  );
  const [editedPaths, sourcePaths] = [edited, sources].map(
    (some) => new Set(some.map(({ path }) => path)),
  ) as [Set<string>, Set<string>];
  const [isNamed, isExcluded] = [
    filesOf({ paths: selection.paths && [...selection.paths, ...include] }),
    within(selection.exclude),
  ];
  const traces = new Map<string, Traces>();
  const drafts = await mapFiles(files, async (file) => {
    const weave = await replay(file, contents.loaderOf(file));
    for (const path of file.paths.filter((each) => sourcePaths.has(each))) traces.set(path, tracesOf(weave));
    const isWanted = file.paths.some((path) => editedPaths.has(path)) && isNamed(file.paths);
    return isWanted ? draft(survey, contents, file, weave, planning) : [];
  }).then((all) => all.flat());

  const suspects = drafts.flatMap(({ suspect }) => suspect ?? []);
  const renamed = new Map(files.flatMap(({ path, paths }) => paths.map((each) => [each, path])));
  const originals = await mapFiles(suspects.length > 0 ? sources : [], async (file) => {
    const [load, head] = [contents.loaderOf(file), await contents.raw(versionOf(file.now.head))];
    const found = [];
    for (const { version, at } of personsVersions(file, since)) {
      const original = originalOf(file, (await load(version)) as Content, head, at, traces.get(file.path));
      const path = renamed.get(file.path) ?? file.path;
      if (original) found.push({ ...original, path, isGone: original.isGone && path === file.path });
    }
    return found;
  });
  const copies = new Set(
    await findCopies({ git: checkout.git, head: timeline.head }, suspects, originals.flat()),
  );

  const plan: Plan = {
    head: timeline.head,
    files: [],
    conflicts: [],
    unclaimed: [],
    skipped: [],
    hunks: [],
    names: [],
    contents,
    config: contents.config,
  };
  const [isIncluded, isListed] = [within(include), new Set(include)];
  for (const each of drafts) {
    const { path, paths } = each.file;
    if (copies.has(path)) Object.assign(each, { files: [], conflicts: [wholeConflict(path, "copy")] });
    const isInDoubt = each.isUnclaimed || each.conflicts.length > 0;
    const isTaken = paths.some((name) =>
      isInDoubt ? isIncluded(name) : isListed.has(name) && each.files.length > 0,
    );
    const isLeft = paths.some(isExcluded);
    if (each.isUnclaimed && (isLeft || !isTaken)) plan.unclaimed.push(path);
    plan.hunks.push(...each.hunks);
    if (isLeft) continue;
    if (paths.length > 1 && each.files.length > 0) plan.names.push(...paths);
    plan.files.push(...(isTaken ? each.whole : each.files));
    if (!isTaken) plan.conflicts.push(...each.conflicts);
  }
  const blocked = findBlocked(dirty, plan.files);
  plan.files = plan.files.filter(({ path }) => !blocked.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  plan.conflicts.push(...[...blocked].map((path) => wholeConflict(path, "in-the-way")));
  const modes = new Map(
    drafts.flatMap(({ whole }) => whole.map(({ path, commit }) => [path, commit?.mode] as const)),
  );
  plan.skipped = findSkipped(timeline, dirty, isOfSteps, modes).filter(
    ({ path }) => isNamed([path]) && !isExcluded(path),
  );
  return plan;
}

function firstStepIn({ events }: FileLog): number {
  const first = events.find((event) => event.type === "change" && isStep(event.author)) ?? events[0];
  return first ? seqOf(first) : 0;
}

/** Whether a file may have held work of the person's for a step to copy. */
function isSource(file: FileLog, since: number): boolean {
  const isRecent = !file.now.isUnlisted || (writesOf(file).at(-1)?.author.seq ?? 0) >= since;
  return isRecent && personsVersions(file, since).length > 0;
}

async function draft(
  { timeline, checkout }: Survey,
  contents: Contents,
  file: FileLog,
  weave: Awaited<ReturnType<typeof replay>>,
  { selection, withHunks }: Planning,
): Promise<Draft> {
  const share = planShare(weave, selection);
  const { head, commit, owners } = share;
  const { onDisk } = weave;
  const conflicts = share.clashes.map((clash) => conflictOf(file.path, clash, weave));
  const hunks = withHunks ? hunksOf(shown(checkout, file.path), weave, share) : [];
  const suspect = suspectOf(file.path, weave, share.taken);
  const nowAt = (path: string) => timeline.files.get(path)?.now ?? file.now;
  const stagedAt = file.paths.find((path) => nowAt(path).index);
  const object = stagedAt === undefined ? null : nowAt(stagedAt).index;
  const current = await contents.loaderOf(file)({
    ...versionOf(object),
    path: file.paths.length > 1 ? stagedAt : undefined,
  });
  const isAgents = object ? isStagedByAgent(file, object.id) : false;
  const staged = sameContent(head, commit)
    ? current
    : planStaged(weave, share, { content: current, isAgents }, selection);
  if (staged === undefined) conflicts.push(wholeConflict(file.path, "staged"));

  const plannedAs = (next: Content | null, index: Content | null): PlannedFile[] =>
    (sameContent(head, next) ? [] : file.paths).flatMap((path) => {
      const at = (content: Content | null): Content | null =>
        (content?.path ?? path) === path ? content : null;
      if (sameContent(at(head), at(next)) && sameContent(at(current), at(index))) return [];
      const objects = { head: nowAt(path).head ?? null, index: nowAt(path).index ?? null };
      const isWhole = sameContent(next, onDisk) && sameContent(next, index);
      const own = path === (next?.path ?? head?.path ?? path) ? hunks : [];
      return {
        path,
        head: at(head),
        commit: at(next),
        objects,
        staged: at(index),
        isWhole,
        owners,
        hunks: own,
      };
    });
  return {
    file,
    files: staged === undefined ? [] : plannedAs(commit, staged),
    whole: plannedAs(onDisk, onDisk),
    conflicts,
    isUnclaimed: share.isUnclaimed,
    hunks: share.parts.map(({ id }) => id),
    suspect,
  };
}

/** New files that would push out of HEAD or the index a file that is to stay: one where their folder is, or in their place. */
function findBlocked(dirty: FileLog[], files: PlannedFile[]): Set<string> {
  const deleted = new Set(files.filter(({ commit }) => !commit).map(({ path }) => path));
  const staying = dirty
    .filter(({ path, now }) => (now.head || now.index) && !deleted.has(path))
    .map(({ path }) => path);
  const [stayingFiles, stayingFolders] = [new Set(staying), new Set(staying.flatMap(parentsOf))];
  const isBlocked = ({ path, commit }: PlannedFile): boolean =>
    commit !== null &&
    (stayingFolders.has(path) || parentsOf(path).some((parent) => stayingFiles.has(parent)));
  return new Set(files.filter(isBlocked).map(({ path }) => path));
}
