import { Refusal } from "../../apply/refusal.js";
import { forCaller, pathsOf, within } from "../../checkout/paths.js";
import type { Plan } from "../../plan/plans.js";
import { demandHeld, type Resolved } from "../selection.js";
import type { Survey } from "../survey.js";

/** Throws if a merge is unresolved, or the caller names what the plan does not hold. */
export function refuseIfUnfit({ checkout, timeline, dirty }: Survey, plan: Plan, wanted: Resolved): void {
  const unmerged = forCaller(checkout, pathsOf(dirty.filter(({ now }) => now.isUnmerged))).join(", ");
  if (unmerged)
    throw new Refusal(
      `These files have unresolved merge conflicts: ${unmerged}. Resolve and \`git add\` them, then commit again.`,
    );
  const held = [
    ...pathsOf([...plan.files, ...plan.conflicts, ...plan.skipped]),
    ...plan.unclaimed,
    ...(wanted.exclude ?? []),
    ...plan.names,
  ];
  const foreign = wanted.include.filter(
    (path) => !held.some(within([path])) && !within(wanted.exclude)(path),
  );
  if (foreign.length > 0) {
    const isPersons = foreign.every((path) => pathsOf(dirty).some(within([path])));
    const what = isPersons
      ? "whose changes are all the person's"
      : "that hold nothing of the agent's to commit";
    throw new Refusal(
      `include names files ${what}: ${forCaller(checkout, foreign).join(", ")}. Commit again without them.`,
    );
  }
  demandHeld(checkout, timeline, wanted, {
    paths: held,
    hunks: plan.hunks,
    what: "The selection has nothing to commit",
  });
}
