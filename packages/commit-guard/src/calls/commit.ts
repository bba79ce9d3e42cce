import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { GitError } from "@handrail/git-runner";
import { isOn } from "@handrail/worktree-merge";
import { type Built, buildCommit, type Request } from "../apply/build.js";
import { Hooks } from "../apply/hooks.js";
import { type Journal, publish } from "../apply/journal.js";
import { Refusal, refuseIfBusy } from "../apply/refusal.js";
import { linesOf } from "../attribute/content.js";
import { isSameButLayout } from "../attribute/layout.js";
import { type Checkout, unhurried } from "../checkout/checkout.js";
import { groupBy } from "../checkout/files.js";
import { forCaller, within } from "../checkout/paths.js";
import { withCheckoutLock } from "../lock/lock.js";
import type { Chosen } from "../log/entry.js";
import { withLog } from "../log/log.js";
import { indexStamp } from "../observe/index-file.js";
import type { CommitOptions } from "../options.js";
import type { CommitResult } from "../results.js";
import { explainPlan, pathsOf, presumedIn } from "./changes.js";
import { type Plan, type PlannedFile, planCommit } from "./plan-commit.js";
import { choose, demandHeld, type Resolved } from "./selection.js";
import { creditHooks } from "./steps.js";
import { type Survey, withSurvey } from "./survey.js";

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

async function buildAndPublish(
  checkout: Checkout,
  request: Request,
  { locks, ...moment }: Pick<Journal, "at" | "indexStamp"> & { locks: string[] },
): Promise<Built | "empty" | "overtaken"> {
  const { plan, hooks } = request;
  await mkdir(join(checkout.state, "scratch"), { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(checkout.state, "scratch", "commit-"));
  let built: Built | undefined;
  try {
    built = await buildCommit(checkout, request, scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true });
    // As the person's, a formatter's changes would conflict with the next commit, and with an undo.
    const own = hooks.anyBefore
      ? plan.files.filter(({ isWhole, owners }) => isWhole && owners.length > 0)
      : [];
    for (const files of groupBy(own, ({ owners }) =>
      Math.max(...owners.map(({ claims }) => claims[0]?.turn ?? 0)),
    ).values()) {
      const claims = files[0]?.owners.flatMap((owner) => owner.claims.slice(0, 1)) ?? [];
      await creditHooks(
        unhurried(checkout),
        pathsOf(files),
        claims.reduce((a, b) => (a.turn > b.turn ? a : b)),
        locks,
      );
    }
  }
  if (!built) return "empty";
  await refuseIfBusy(checkout);
  const { sha, files, subject } = built;
  const journal = { parent: plan.head, sha, files, ...moment };
  return (await withLog(checkout, (log) => publish(log, journal, subject))) ? built : "overtaken";
}

/** Plans files again after the hooks. A new plan counts only if it differs from the old in layout alone. */
function replanLaidOut(
  checkout: Checkout,
  plan: Plan,
  selection: Chosen,
  locks: string[],
): Promise<PlannedFile[]> {
  return withSurvey(checkout, { locks }, async (survey) => {
    const { files } = await planCommit(survey, { selection });
    return files.filter(({ path, commit: now }) => {
      const then = plan.files.find((file) => file.path === path)?.commit;
      return then && now?.mode === then.mode && isSameButLayout(path, linesOf(then), linesOf(now));
    });
  });
}

function refuseIfUnfit({ checkout, timeline, dirty }: Survey, plan: Plan, wanted: Resolved): void {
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
