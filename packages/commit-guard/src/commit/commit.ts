import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { GitError } from "@handrail/git-runner";
import { type Checkout, unhurried } from "../checkout/checkout.js";
import { forCaller, within } from "../checkout/paths.js";
import { type Choice, type Plan, planCommit } from "../plan/plan.js";
import { type Survey, survey } from "../plan/survey.js";
import type { CommitResult } from "../results.js";
import { withLedger } from "../state/ledger.js";
import { atBoundary } from "../steps/boundary.js";
import { confirmEnclosing } from "../steps/lifecycle.js";
import { takeTurn } from "../turns/turn.js";
import { type Built, buildCommit, type Request } from "./build.js";
import { recordFormatting } from "./formatting.js";
import { Hooks } from "./hooks.js";
import { indexStamp } from "./index-file.js";
import { type Journal, publish } from "./journal.js";
import { Refusal, refuseIfBusy } from "./refusal.js";

/** How often to start again when someone else commits first. */
const MAX_ATTEMPTS = 3;

/** Commits the agent's lines and leaves everything else as it was. */
export function commit(checkout: Checkout, message: string, choice: Choice): Promise<CommitResult> {
  return takeTurn(checkout, async (turns) => {
    try {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const result = await attemptCommit(checkout, message, choice, turns);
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
  message: string,
  choice: Choice,
  turns: string[],
): Promise<CommitResult | undefined> {
  await refuseIfBusy(checkout);
  const { found, plan, moment } = await atBoundary(checkout, async (ledger, look) => {
    await confirmEnclosing(ledger, turns);
    const moment = { at: Date.now(), indexStamp: await indexStamp(checkout) };
    const found = await survey(ledger, look);
    return { found, moment, plan: await planCommit(found, choice) };
  });
  refuseIfUnfit(checkout, found, plan, choice);
  if (plan.conflicts.length > 0) return { status: "conflict", paths: forCaller(checkout, plan.conflicts) };
  if (plan.files.length === 0) return nothing(checkout, plan);

  const { config } = found.contents;
  const hooks = await Hooks.find(checkout, config);
  const built = await buildAndPublish(checkout, { plan, message, config, hooks }, moment);
  if (built === "empty") return nothing(checkout, plan);
  if (built === "overtaken") return undefined;
  await hooks.runAfter();
  // The person's files are left out as a matter of course. A file that a hook made is worth a word.
  const madeByHooks = built.keptOut
    .filter(within([checkout.prefix]))
    .filter((path) => !found.dirty.has(path));
  return {
    status: "committed",
    sha: built.sha,
    paths: forCaller(
      checkout,
      built.files.map(({ path }) => path),
    ),
    unclaimed: forCaller(checkout, plan.unclaimed),
    skipped: forCaller(checkout, [...plan.skipped, ...madeByHooks]),
  };
}

async function buildAndPublish(
  checkout: Checkout,
  request: Request,
  moment: Pick<Journal, "at" | "indexStamp">,
): Promise<Built | "empty" | "overtaken"> {
  const { plan, hooks } = request;
  const scratch = await mkdtemp(join(checkout.state, "scratch", "commit-"));
  try {
    const built = await buildCommit(checkout, request, scratch);
    if (!built) return "empty";
    await refuseIfBusy(checkout);
    const { sha, files, subject } = built;
    const journal = { record: checkout.id, parent: plan.head, sha, files, ...moment };
    return (await withLedger(checkout, (ledger) => publish(ledger, journal, subject))) ? built : "overtaken";
  } finally {
    await rm(scratch, { recursive: true, force: true });
    if (hooks.anyBefore) await withLedger(unhurried(checkout), (ledger) => recordFormatting(ledger, plan));
  }
}

function refuseIfUnfit(
  checkout: Checkout,
  { snapshot, dirty }: Survey,
  plan: Plan,
  { include, exclude }: Choice,
): void {
  if (snapshot.unmerged.length > 0) {
    const paths = forCaller(checkout, snapshot.unmerged).join(", ");
    throw new Refusal(
      `These files have unresolved merge conflicts: ${paths}. Resolve and \`git add\` them, then commit again.`,
    );
  }
  const known = new Set([
    ...plan.files.map(({ path }) => path),
    ...plan.conflicts,
    ...plan.skipped,
    ...exclude,
  ]);
  const foreign = include.filter((path) => dirty.has(path) && !known.has(path));
  if (foreign.length > 0) {
    const paths = forCaller(checkout, foreign).join(", ");
    throw new Refusal(
      `include names files whose changes are all the person's: ${paths}. Commit again without them.`,
    );
  }
}

function nothing(checkout: Checkout, { unclaimed, skipped }: Plan): CommitResult {
  return {
    status: "nothing",
    ...(unclaimed.length > 0 && { unclaimed: forCaller(checkout, unclaimed) }),
    ...(skipped.length > 0 && { skipped: forCaller(checkout, skipped) }),
  };
}
