import { type Author, PERSON } from "../../attribute/author.js";
import { replay } from "../../attribute/replay.js";
import { ownersOf } from "../../attribute/select.js";
import { separate } from "../../attribute/separate.js";
import { type FileLog, isStagedByAgent } from "../../attribute/timeline/events.js";
import { withNamesakes } from "../../attribute/timeline/renames.js";
import type { Weave } from "../../attribute/weave/weave.js";
import { mapFiles } from "../../checkout/files.js";
import { sameObject } from "../../checkout/objects.js";
import { pathsOf, within } from "../../checkout/paths.js";
import { sameVersion, versionOf } from "../../log/version.js";
import type { Contents } from "../../observe/contents.js";
import { ownersIn, stagedOwners } from "../../plan/owners.js";
import { planCommit } from "../commit/plan.js";
import { isDirty, openFiles, type Survey } from "../survey.js";

/** Whose work one dirty file holds. */
export interface Holding {
  file: FileLog;
  owners: Author[];
  staged: Author[];
  isConflict: boolean;
}

/** Whose work each dirty file in `paths` holds. */
export async function readHoldings(survey: Survey, paths = ["."]): Promise<Holding[]> {
  const isNamed = within(paths);
  const dirty = survey.dirty.filter(({ path }) => survey.isInView(path) && isNamed(path));
  const holdings = new Map(dirty.map((file) => [file.path, holdingOfPerson(file)]));
  const touched = withNamesakes(
    survey.timeline,
    survey.dirty,
    (file) => file.isTouched && file.now.disk.kind !== "nested",
  );
  if (touched.length === 0 && !dirty.some(({ isTouched }) => isTouched)) return [...holdings.values()];

  // Only a commit's plan finds the person's text in another file, and what agents did inside a submodule.
  const { conflicts, skipped } = await planCommit(survey, { selection: {} });
  for (const holding of skipped.flatMap(({ path }) => holdings.get(path) ?? [])) {
    const agent = lastAgentIn(holding.file);
    if (agent && holding.file.now.disk.kind === "nested") holding.owners = [agent];
  }
  const conflicting = new Set(pathsOf(conflicts));
  const { files, contents } = await openFiles(survey, touched);
  const found = await mapFiles(files, (file) =>
    holdingsOf(survey, contents, file, conflicting.has(file.path)),
  );
  for (const holding of found.flat())
    if (holdings.has(holding.file.path)) holdings.set(holding.file.path, holding);
  return [...holdings.values()];
}

function holdingOfPerson(file: FileLog): Holding {
  const { disk, head, isUnmerged } = file.now;
  const isSame = sameVersion(disk, versionOf(head)) && !isUnmerged;
  return { file, owners: isSame ? [] : [PERSON], staged: isStaged(file) ? [PERSON] : [], isConflict: false };
}

/** One for each of a file's names that is dirty. */
async function holdingsOf(
  { timeline }: Survey,
  contents: Contents,
  file: FileLog,
  isConflict: boolean,
): Promise<Holding[]> {
  const load = contents.loaderOf(file);
  const weave = await replay(file, load);
  const owners = isConflict ? ownersInConflict(file, weave) : ownersIn(weave);
  const names = file.paths.flatMap((path) => timeline.files.get(path) ?? []).filter(isDirty);
  const holder = names.find(({ now }) => now.index);
  const object = holder?.now.index;
  const stager =
    !object || isStagedByAgent(file, object.id) ? (file.stagings.at(-1)?.author ?? PERSON) : PERSON;
  const content = await load({
    ...versionOf(object),
    path: file.paths.length > 1 ? holder?.path : undefined,
  });
  const staged = names.some(isStaged)
    ? [...stagedOwners(weave, content, stager), ...(isConflict ? [PERSON] : [])]
    : [];
  return names.map((name) => ({ file: name, owners, staged: isStaged(name) ? staged : [], isConflict }));
}

/** A conflict has two sides, even where one has no line left. */
function ownersInConflict(file: FileLog, weave: Weave): Author[] {
  const [owners, isAgents] = [ownersIn(weave), ownersOf({})];
  const other = separate(weave, isAgents).clashes[0]?.other ?? PERSON;
  const agent = owners.some(isAgents) ? undefined : lastAgentIn(file);
  return [...owners, other, ...(agent ? [agent] : [])];
}

function lastAgentIn({ events }: FileLog): Author | undefined {
  return events
    .flatMap((event) => (event.type === "change" ? event.author : []))
    .findLast(({ kind }) => kind === "agent");
}

function isStaged({ now }: FileLog): boolean {
  return !sameObject(now.head, now.index);
}
