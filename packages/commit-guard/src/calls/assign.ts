import { reassign, type Source } from "../attribute/assign.js";
import { replay } from "../attribute/replay.js";
import { selectedParts } from "../attribute/select.js";
import type { Checkout } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { forCaller, pathsOf } from "../checkout/paths.js";
import type { Assigned } from "../log/entry.js";
import type { AssignResult } from "../results.js";
import { planCommit } from "./commit/plan.js";
import { turnOf } from "./record/turns.js";
import { choose, demandHeld, filesOf, type Resolved } from "./selection.js";
import { openFiles, withSurvey } from "./survey.js";

/** Corrects the owner of uncommitted lines. */
export function assign(
  checkout: Checkout,
  wanted: Resolved,
  heir: "agent" | "person",
  doubtfulOnly: boolean,
): Promise<AssignResult> {
  return withSurvey(checkout, {}, async (survey) => {
    const { timeline, log } = survey;
    const isWhole = !wanted.turns && !wanted.hunks;
    const selection = choose(checkout, timeline, {
      ...wanted,
      all: wanted.all || (heir === "person" && isWhole),
    });
    const isNamed = filesOf(selection);
    const dirty = survey.dirty.filter(
      ({ path, now }) => isNamed([path]) && survey.isInView(path) && now.disk.kind !== "nested",
    );
    const { files, contents } = await openFiles(survey, dirty);
    const { turn, starts } = turnOf(log);
    const to = heir === "agent" ? { agent: checkout.id, turn } : undefined;
    const takesPersons = !doubtfulOnly && isWhole && selection.paths !== undefined;
    // A claim takes the least doubtful lines that a file has, which are the ones that its caller was shown.
    const claimable: Source[][] = [["presumed"], ["unclaimed"], ["person"]];
    const tries: Source[][] = to
      ? claimable.slice(0, takesPersons ? 3 : 2)
      : [["presumed", "unclaimed", "agent"]];
    const { conflicts } = to && takesPersons ? await planCommit(survey, { selection }) : { conflicts: [] };
    const copies = new Set(pathsOf(conflicts.filter(({ kind }) => kind === "copy")));
    const hunks: string[] = [];
    const found = await mapFiles(files, async (file): Promise<Assigned["files"]> => {
      const weave = await replay(file, contents.loaderOf(file));
      if (selection.hunks) hunks.push(...selectedParts(weave, selection).map(({ id }) => id));
      const from = tries.find((each) =>
        reassign(weave, { type: "assigned", selection, to, seq: 0, at: 0 }, each),
      );
      return from ? [[file.path, from]] : copies.has(file.path) ? [[file.path, ["person"]]] : [];
    });
    demandHeld(checkout, timeline, selection, {
      paths: pathsOf(dirty),
      hunks,
      what: "There is no uncommitted change",
    });
    const assigned = found.flat();
    if (assigned.length === 0) return { status: "nothing" };
    await survey.record();
    await log.append([...(to ? starts : []), { type: "assigned", selection, files: assigned, to }]);
    return {
      status: "assigned",
      paths: forCaller(
        checkout,
        assigned.map(([path]) => path),
      ),
    };
  });
}
