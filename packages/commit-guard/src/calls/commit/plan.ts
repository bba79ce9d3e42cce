import { findCopies } from "@handrail/worktree-merge";
import { isStep } from "../../attribute/author.js";
import { replay } from "../../attribute/replay.js";
import { stepsOf } from "../../attribute/select.js";
import { type FileLog, seqOf, writesOf } from "../../attribute/timeline/events.js";
import { withNamesakes } from "../../attribute/timeline/renames.js";
import type { Content } from "../../attribute/weave/content.js";
import { mapFiles } from "../../checkout/files.js";
import { within } from "../../checkout/paths.js";
import { versionOf } from "../../log/version.js";
import { findBlocked } from "../../plan/blocked.js";
import { wholeConflict } from "../../plan/conflict.js";
import { originalOf, personsVersions, type Traces, tracesOf } from "../../plan/copies.js";
import type { Plan } from "../../plan/plans.js";
import { findSkipped } from "../../plan/skipped.js";
import { filesOf } from "../selection.js";
import { openFiles, type Survey } from "../survey.js";
import { draft, type Planning } from "./draft.js";

const CUT_AND_PASTE_MS = 60 * 60 * 1000;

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
  const at = survey.entries.find(({ seq }) => seq >= since)?.at ?? 0;
  const sources =
    edited.length > 0
      ? [...timeline.files.values()].filter((file) => isSource(file, { seq: since, at }))
      : [];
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

/** Whether a file may have held work of the person's for a step to copy. One step may cut it out, and a later paste it. */
function isSource(file: FileLog, since: { seq: number; at: number }): boolean {
  const last = writesOf(file).at(-1)?.author;
  const wasCut = last?.kind === "agent" && last.at > since.at - CUT_AND_PASTE_MS;
  const isRecent = !file.now.isUnlisted || wasCut || (last?.seq ?? 0) >= since.seq;
  return isRecent && personsVersions(file, since.seq).length > 0;
}
