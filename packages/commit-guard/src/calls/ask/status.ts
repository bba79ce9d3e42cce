import { type Author, PERSON } from "../../attribute/author.js";
import { replay } from "../../attribute/replay.js";
import { ownersOf } from "../../attribute/select.js";
import { separate } from "../../attribute/separate.js";
import { type FileLog, isStagedByAgent } from "../../attribute/timeline/events.js";
import { withNamesakes } from "../../attribute/timeline/renames.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { resolveCommit, sameObject } from "../../checkout/objects.js";
import { forCaller, pathsOf, shown, within } from "../../checkout/paths.js";
import { sameVersion, versionOf } from "../../log/version.js";
import { blameOf, kindOf, ownersIn, sharesOf, stagedOwners } from "../../plan/owners.js";
import type { BlameRange, FileStatus, StashEntry } from "../../results.js";
import { planCommit } from "../commit/plan.js";
import { idsOf } from "../selection.js";
import { isDirty, openFiles, type Survey, withSurvey } from "../survey.js";

/** Whose work one dirty file holds. */
interface Holding {
  file: FileLog;
  owners: Author[];
  staged: Author[];
  isConflict: boolean;
}

/** Each dirty file of the workspace, with its owners. */
export function readStatus(checkout: Checkout, paths: string[] | undefined): Promise<FileStatus[]> {
  return withSurvey(checkout, {}, async (survey) => {
    const holdings = await readHoldings(survey, paths);
    const statuses = holdings.map(
      ({ file: { path, now, isOnlyMerged }, owners, staged, isConflict }): FileStatus => ({
        path: shown(checkout, path),
        change:
          owners.length === 0
            ? "none"
            : now.disk.kind === "absent"
              ? "deleted"
              : now.head
                ? "modified"
                : "added",
        untracked: !now.head && !now.index && !now.isUnmerged,
        owners: sharesOf(owners),
        staged: [...new Set(staged.map(kindOf))].sort(),
        conflict: isConflict,
        ...(isOnlyMerged && survey.timeline.isMerging && { brought: true }),
      }),
    );
    return statuses.sort((a, b) => (a.path < b.path ? -1 : 1));
  });
}

/** The files with uncommitted work that is not this agent's; with `all`, that is not for certain some agent's. */
export function readPersonsWork(checkout: Checkout, all: boolean | undefined): Promise<string[]> {
  return withSurvey(checkout, {}, async (survey) => {
    const isAgents = ownersOf({ agents: all ? undefined : idsOf(survey.timeline, checkout.id) });
    const isOthers = (owner: Author): boolean =>
      !isAgents(owner) || (all === true && owner.isPresumed === true);
    const holdings = (await readHoldings(survey)).filter(({ owners, staged }) =>
      [...owners, ...staged].some(isOthers),
    );
    return forCaller(
      checkout,
      holdings.map(({ file }) => file.path),
    );
  });
}

/** The uncommitted lines of a file, by owner. */
export function readBlame(checkout: Checkout, path: string): Promise<BlameRange[]> {
  return withSurvey(checkout, {}, async (survey) => {
    const { files, contents } = await openFiles(
      survey,
      survey.dirty.filter((file) => file.path === path),
    );
    const [file] = files;
    if (file?.path !== path) return [];
    return blameOf(await replay(file, contents.loaderOf(file))).map((range) => {
      const label = survey.timeline.turns.get(range.turn ?? 0)?.label;
      return label ? { ...range, label } : range;
    });
  });
}

/** Whether an agent made a commit. */
export async function isAgentsCommit(checkout: Checkout, revision: string): Promise<boolean> {
  const sha = await resolveCommit(checkout, revision);
  return sha !== null && withSurvey(checkout, {}, async ({ timeline }) => timeline.commits.has(sha));
}

/** The stash, with the owner of each entry. */
export function readStashEntries(checkout: Checkout): Promise<StashEntry[]> {
  return withSurvey(checkout, {}, async ({ timeline: { stashes, stashers } }) =>
    stashes.map(({ sha, message }, index) => {
      const { author, isPersonal } = stashers.get(sha) ?? {};
      return {
        ref: `stash@{${index}}`,
        sha,
        message,
        owner: author?.kind === "agent" && !isPersonal ? "agent" : "person",
      };
    }),
  );
}

async function readHoldings(survey: Survey, paths = ["."]): Promise<Holding[]> {
  const { timeline } = survey;
  const isNamed = within(paths);
  const dirty = survey.dirty.filter(({ path }) => survey.isInView(path) && isNamed(path));
  const holdings = new Map(dirty.map((file) => [file.path, holdingOfPerson(file)]));
  const touched = withNamesakes(
    timeline,
    survey.dirty,
    (file) => file.isTouched && file.now.disk.kind !== "nested",
  );
  if (touched.length === 0 && !dirty.some(({ isTouched }) => isTouched)) return [...holdings.values()];

  // Only a commit's plan finds the person's text in another file, and what agents did inside a submodule.
  const { conflicts, skipped } = await planCommit(survey, { selection: {} });
  const conflicting = new Set(pathsOf(conflicts));
  for (const { path } of skipped) {
    const holding = holdings.get(path);
    const author = holding?.file.events.findLast(
      (event) => event.type === "change" && event.author.kind === "agent",
    );
    if (holding?.file.now.disk.kind === "nested" && author?.type === "change")
      holding.owners = [author.author];
  }
  const { files, contents } = await openFiles(survey, touched);
  await mapFiles(files, async (file) => {
    const load = contents.loaderOf(file);
    const weave = await replay(file, load);
    const isConflict = conflicting.has(file.path);
    const { clashes } = separate(weave, ownersOf({}));
    const agents = file.events.flatMap((event) =>
      event.type === "change" && event.author.kind === "agent" ? event.author : [],
    );
    const owners = ownersIn(weave);
    if (isConflict)
      owners.push(clashes[0]?.other ?? PERSON, ...(owners.some(ownersOf({})) ? [] : agents.slice(-1)));
    const members = file.paths.flatMap((path) => timeline.files.get(path) ?? []).filter(isDirty);
    const holder = members.find(({ now }) => now.index);
    const object = holder?.now.index;
    const stager =
      !object || isStagedByAgent(file, object.id) ? (file.stagings.at(-1)?.author ?? PERSON) : PERSON;
    const isStaged = members.some(({ now }) => !sameObject(now.head, now.index));
    const content = await load({
      ...versionOf(object),
      path: file.paths.length > 1 ? holder?.path : undefined,
    });
    const staged = isStaged ? [...stagedOwners(weave, content, stager), ...(isConflict ? [PERSON] : [])] : [];
    for (const member of members.filter(({ path }) => holdings.has(path)))
      holdings.set(member.path, {
        file: member,
        owners,
        staged: sameObject(member.now.head, member.now.index) ? [] : staged,
        isConflict,
      });
  });
  return [...holdings.values()];
}

function holdingOfPerson(file: FileLog): Holding {
  const { disk, head, index, isUnmerged } = file.now;
  const isSame = sameVersion(disk, versionOf(head)) && !isUnmerged;
  return {
    file,
    owners: isSame ? [] : [PERSON],
    staged: sameObject(head, index) ? [] : [PERSON],
    isConflict: false,
  };
}
