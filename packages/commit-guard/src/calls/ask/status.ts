import type { Author } from "../../attribute/author.js";
import { replay } from "../../attribute/replay.js";
import { ownersOf } from "../../attribute/select.js";
import type { Checkout } from "../../checkout/checkout.js";
import { byPath, forCaller, shown } from "../../checkout/paths.js";
import { blameOf, kindOf, sharesOf } from "../../plan/owners.js";
import type { BlameRange, FileStatus } from "../../results.js";
import { idsOf } from "../selection.js";
import { openFiles, type Survey, withSurvey } from "../survey.js";
import { type Holding, readHoldings } from "./holdings.js";

/** Each dirty file of the workspace, with its owners. */
export function readStatus(checkout: Checkout, paths: string[] | undefined): Promise<FileStatus[]> {
  return withSurvey(checkout, {}, async (survey) =>
    (await readHoldings(survey, paths)).map((holding) => statusOf(survey, holding)).sort(byPath),
  );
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

function statusOf({ checkout, timeline }: Survey, { file, owners, staged, isConflict }: Holding): FileStatus {
  const { disk, head, index, isUnmerged } = file.now;
  const change = disk.kind === "absent" ? "deleted" : head ? "modified" : "added";
  return {
    path: shown(checkout, file.path),
    change: owners.length > 0 ? change : "none",
    untracked: !head && !index && !isUnmerged,
    owners: sharesOf(owners),
    staged: [...new Set(staged.map(kindOf))].sort(),
    conflict: isConflict,
    ...(file.isOnlyMerged && timeline.isMerging && { brought: true }),
  };
}
