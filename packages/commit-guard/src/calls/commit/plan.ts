import { replay } from "../../attribute/replay.js";
import { stepsOf } from "../../attribute/select.js";
import type { FileLog } from "../../attribute/timeline/events.js";
import { withNamesakes } from "../../attribute/timeline/renames.js";
import { mapFiles } from "../../checkout/files.js";
import { byPath, pathsOf, within } from "../../checkout/paths.js";
import { versionOf } from "../../log/version.js";
import { findBlocked } from "../../plan/blocked.js";
import { wholeConflict } from "../../plan/conflict.js";
import { tracesOf } from "../../plan/copies.js";
import type { Plan } from "../../plan/plans.js";
import { findSkipped } from "../../plan/skipped.js";
import { filesOf } from "../selection.js";
import { type Opened, openFiles, type Survey } from "../survey.js";
import { findCopied, findSources, type Sources } from "./copies.js";
import { type Draft, draft, type Planning } from "./draft.js";

type Gathered = Pick<Plan, "files" | "conflicts" | "unclaimed" | "hunks" | "names">;

/** Decides for each file what goes into a commit. */
export async function planCommit(survey: Survey, planning: Planning): Promise<Plan> {
  const edited = findEdited(survey, planning);
  const sources = findSources(survey, edited);
  const opened = await openFiles(
    survey,
    [...new Set([...edited, ...sources.files.filter(({ isTouched }) => isTouched)])],
    sources.files.map(({ now }) => versionOf(now.head)),
  );
  const drafts = await draftAll(survey, opened, { edited, sources }, planning);
  const copied = await findCopied(
    survey,
    opened,
    sources,
    drafts.flatMap(({ suspect }) => suspect ?? []),
  );
  for (const each of drafts.filter(({ file }) => copied.has(file.path)))
    Object.assign(each, { files: [], conflicts: [wholeConflict(each.file.path, "copy")] });

  const { files, conflicts, ...rest } = gather(drafts, planning);
  const blocked = findBlocked(survey.dirty, files);
  return {
    ...rest,
    head: survey.timeline.head,
    files: files.filter(({ path }) => !blocked.has(path)).sort(byPath),
    conflicts: [...conflicts, ...[...blocked].map((path) => wholeConflict(path, "in-the-way"))],
    skipped: skippedBy(survey, drafts, planning),
    contents: opened.contents,
    config: opened.contents.config,
  };
}

/** The dirty files in which the selection's steps have had a hand. */
function findEdited({ timeline, dirty }: Survey, { selection }: Planning): FileLog[] {
  const isOfSteps = stepsOf(selection);
  const isEdited = ({ isTouched, events, now }: FileLog): boolean =>
    isTouched &&
    now.disk.kind !== "nested" &&
    events.some((event) => (event.type === "change" ? isOfSteps(event.author) : event.type !== "clean"));
  return withNamesakes(timeline, dirty, isEdited);
}

/** Replays each file once, for its draft or its traces, so that few are in memory at a time. */
async function draftAll(
  survey: Survey,
  { files, contents }: Opened,
  { edited, sources }: { edited: FileLog[]; sources: Sources },
  planning: Planning,
): Promise<Draft[]> {
  const [editedPaths, sourcePaths] = [new Set(pathsOf(edited)), new Set(pathsOf(sources.files))];
  const isNamed = namedBy(planning);
  const drafts = await mapFiles(files, async (file) => {
    const weave = await replay(file, contents.loaderOf(file));
    for (const path of file.paths) if (sourcePaths.has(path)) sources.traces.set(path, tracesOf(weave));
    const isWanted = file.paths.some((path) => editedPaths.has(path)) && isNamed(file.paths);
    return isWanted ? draft(survey, contents, file, weave, planning) : [];
  });
  return drafts.flat();
}

/** Joins the drafts: an included file whole, an excluded one not at all. */
function gather(drafts: Draft[], { selection, include = [] }: Planning): Gathered {
  const plan: Gathered = {
    files: [],
    conflicts: [],
    unclaimed: [],
    hunks: [],
    names: [],
  };
  const [isIncluded, isExcluded] = [within(include), within(selection.exclude)];
  for (const { file, files, whole, conflicts, isUnclaimed, hunks } of drafts) {
    const { path, paths } = file;
    const isInDoubt = isUnclaimed || conflicts.length > 0;
    // To include a folder takes only its doubtful files whole.
    const isWhole = isInDoubt
      ? paths.some(isIncluded)
      : files.length > 0 && paths.some((name) => include.includes(name));
    const isLeft = paths.some(isExcluded);
    if (isUnclaimed && (isLeft || !isWhole)) plan.unclaimed.push(path);
    plan.hunks.push(...hunks);
    if (isLeft) continue;
    if (paths.length > 1 && files.length > 0) plan.names.push(...paths);
    plan.files.push(...(isWhole ? whole : files));
    if (!isWhole) plan.conflicts.push(...conflicts);
  }
  return plan;
}

function skippedBy({ timeline, dirty }: Survey, drafts: Draft[], planning: Planning): Plan["skipped"] {
  const { selection } = planning;
  const [isNamed, isExcluded] = [namedBy(planning), within(selection.exclude)];
  const modes = new Map(drafts.flatMap(({ whole }) => whole.map(({ path, commit }) => [path, commit?.mode])));
  return findSkipped(timeline, dirty, stepsOf(selection), modes).filter(
    ({ path }) => isNamed([path]) && !isExcluded(path),
  );
}

function namedBy({ selection: { paths }, include = [] }: Planning): (names: string[]) => boolean {
  return filesOf({ paths: paths && [...paths, ...include] });
}
