import { GitError } from "@handrail/git-runner";
import { isOn } from "@handrail/worktree-merge";
import { Hooks } from "../../apply/hooks.js";
import { Refusal, refuseIfBusy } from "../../apply/refusal.js";
import type { Checkout } from "../../checkout/checkout.js";
import { forCaller, pathsOf, within } from "../../checkout/paths.js";
import { withCheckoutLock } from "../../lock/lock.js";
import { indexStamp } from "../../observe/index-file.js";
import type { CommitOptions } from "../../options.js";
import type { Plan } from "../../plan/plans.js";
import type { CommitResult } from "../../results.js";
import { explainPlan, presumedIn } from "../details.js";
import { choose, type Resolved } from "../selection.js";
import { type Survey, withSurvey } from "../survey.js";
import { refuseIfUnfit } from "./checks.js";
import { refuseIfMarked } from "./markers.js";
import { planCommit } from "./plan.js";
import { buildAndPublish, replanLaidOut } from "./publish.js";

/** How often to start again when someone else commits first. */
const MAX_ATTEMPTS = 3;

/** What a caller asks for. */
type Order = Pick<CommitOptions, "skipConflicts" | "assistedBy" | "explain"> & {
  message: string;
  wanted: Resolved;
};

/** Commits the selected lines and leaves everything else as it was. */
export function commit(checkout: Checkout, order: Order): Promise<CommitResult> {
  return withCheckoutLock(checkout, { lane: "both", doing: "a commit" }, async (locks) => {
    try {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const result = await attemptCommit(checkout, order, locks);
        if (result) return result;
      }
      throw new Refusal("HEAD kept moving while the commit was being made. Commit again when it is still.");
    } catch (error) {
      const isGitsNo = error instanceof GitError && (error.code === "FAILED" || error.code === "LOCK_HELD");
      if (error instanceof Refusal || isGitsNo) return { status: "refused", reason: error.message };
      throw error;
    }
  });
}

async function attemptCommit(
  checkout: Checkout,
  order: Order,
  locks: string[],
): Promise<CommitResult | undefined> {
  const { wanted, message } = order;
  await refuseIfBusy(checkout);
  const moment = { at: Date.now(), indexStamp: await indexStamp(checkout) };
  const { plan, selection, trailers, dirty } = await withSurvey(checkout, { locks }, async (survey) => {
    const selection = choose(checkout, survey.timeline, wanted);
    const plan = await planCommit(survey, { selection, include: wanted.include });
    refuseIfUnfit(survey, plan, wanted);
    await refuseIfMarked(checkout, plan);
    if (plan.files.length > 0 && (order.skipConflicts || plan.conflicts.length === 0)) await survey.record();
    return {
      plan,
      selection,
      trailers: trailersOf(survey, plan, order),
      dirty: new Set(pathsOf(survey.dirty)),
    };
  });
  const explained = (result: CommitResult): CommitResult =>
    order.explain ? { ...result, details: explainPlan(checkout, plan) } : result;
  if (plan.conflicts.length > 0 && !order.skipConflicts)
    return explained({ status: "conflict", paths: forCaller(checkout, pathsOf(plan.conflicts)) });
  plan.skipped.push(...plan.conflicts.map(({ path, reason }) => ({ path, reason })));
  if (plan.files.length === 0) return explained(nothing(checkout, plan));

  const hooks = await Hooks.find(checkout, plan.config);
  const replan = (paths: string[]) =>
    replanLaidOut(checkout, plan, { ...selection, paths, hunks: undefined }, locks);
  const built = await buildAndPublish(
    checkout,
    { plan, message, trailers, hooks, replan },
    { ...moment, locks },
  );
  if (built === "empty") return explained(nothing(checkout, plan));
  if (built === "overtaken") return undefined;
  await hooks.runAfter();
  // The person's files are left out as a matter of course. A file that a hook made is worth a word.
  for (const path of built.keptOut.filter(within([checkout.prefix])))
    if (!dirty.has(path))
      plan.skipped.push({ path, reason: "A hook made or changed it, and it was kept out." });
  return explained({
    status: "committed",
    sha: built.sha,
    paths: forCaller(checkout, built.paths),
    unclaimed: forCaller(checkout, plan.unclaimed),
    skipped: forCaller(checkout, pathsOf(plan.skipped)),
    ...presumedIn(explainPlan(checkout, plan)),
  });
}

/** `handrail.trailer` is a boolean, or the line itself. */
function trailersOf({ timeline, checkout }: Survey, plan: Plan, { assistedBy }: Order): string[] {
  const setting = plan.config.get("handrail.trailer") ?? "";
  if (!isOn(plan.config, "handrail.trailer")) return [];
  if (!/^(true|yes|on|1)$/i.test(setting)) return [setting];
  const turns = explainPlan(checkout, plan).turns.map((turn) => timeline.turns.get(turn));
  const names = assistedBy
    ? [assistedBy]
    : turns.map((turn) => turn?.assistant ?? turn?.agent ?? checkout.id);
  return [...new Set(names.length > 0 ? names : [checkout.id])].map(
    (name) => `Assisted-by: ${name.replace(/\s+/g, " ")}`,
  );
}

function nothing(checkout: Checkout, { unclaimed, skipped }: Plan): CommitResult {
  return {
    status: "nothing",
    ...(unclaimed.length > 0 && { unclaimed: forCaller(checkout, unclaimed) }),
    ...(skipped.length > 0 && { skipped: forCaller(checkout, pathsOf(skipped)) }),
  };
}
