import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Built, buildCommit, type Request } from "../../apply/build.js";
import { type Journal, publish } from "../../apply/journal.js";
import { refuseIfBusy } from "../../apply/refusal.js";
import { isSameButLayout } from "../../attribute/layout/pieces.js";
import { linesOf } from "../../attribute/weave/content.js";
import { type Checkout, unhurried } from "../../checkout/checkout.js";
import { groupBy } from "../../checkout/files.js";
import { pathsOf } from "../../checkout/paths.js";
import type { Chosen } from "../../log/entry.js";
import { withLog } from "../../log/log.js";
import type { Plan, PlannedFile } from "../../plan/plans.js";
import { creditHooks } from "../record/steps.js";
import { withSurvey } from "../survey.js";
import { planCommit } from "./plan.js";

/** Makes the commit and moves HEAD to it. "overtaken": somebody else committed first. */
export async function buildAndPublish(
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
export function replanLaidOut(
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
