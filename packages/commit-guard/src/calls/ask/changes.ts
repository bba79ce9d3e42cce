import { sameContent } from "../../attribute/weave/content.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { forCaller, pathsOf, shown } from "../../checkout/paths.js";
import { formatPatch } from "../../plan/patch.js";
import type { Changes } from "../../results.js";
import { planCommit } from "../commit/plan.js";
import { explainPlan } from "../details.js";
import { choose, demandHeld, type Resolved } from "../selection.js";
import { withSurvey } from "../survey.js";

/** What a commit would hold now. */
export function readChanges(checkout: Checkout, wanted: Resolved): Promise<Changes> {
  return withSurvey(checkout, {}, async (survey) => {
    const selection = choose(checkout, survey.timeline, wanted);
    const plan = await planCommit(survey, { selection, withHunks: true });
    demandHeld(
      checkout,
      survey.timeline,
      { hunks: selection.hunks },
      { paths: [], hunks: plan.hunks, what: "" },
    );
    const files = plan.files.filter(({ head, commit }) => !sameContent(head, commit));
    const patches = await mapFiles(files, ({ path, head, commit, edits }) =>
      formatPatch(shown(checkout, path), head, commit, edits),
    );
    const conflicts = new Set(pathsOf(plan.conflicts));
    const { conflictLines, skipReasons, presumed } = explainPlan(checkout, plan);
    return {
      paths: forCaller(
        checkout,
        pathsOf(files).filter((path) => !conflicts.has(path)),
      ),
      patch: patches.join(""),
      conflicts: forCaller(checkout, conflicts),
      unclaimed: forCaller(checkout, plan.unclaimed),
      skipped: forCaller(checkout, pathsOf(plan.skipped)),
      uncertain: files.some(({ owners }) => owners.some(({ isUncertain }) => isUncertain)),
      hunks: files.flatMap(({ hunks }) => hunks),
      presumed,
      conflictLines,
      skipReasons,
    };
  });
}
