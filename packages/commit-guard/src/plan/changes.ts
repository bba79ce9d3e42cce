import type { Checkout } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { sameObject } from "../checkout/objects.js";
import { forCaller, within } from "../checkout/paths.js";
import { sameContent } from "../ownership/content.js";
import type { Changes } from "../results.js";
import { atBoundary } from "../steps/boundary.js";
import { confirmEnclosing } from "../steps/lifecycle.js";
import { findJoinedTurns } from "../turns/turn.js";
import { formatPatch } from "./patch.js";
import { type Plan, planCommit } from "./plan.js";
import { type Survey, survey } from "./survey.js";

/** What a commit would hold now. */
export async function readChanges(checkout: Checkout): Promise<Changes> {
  const { plan } = await readPlan(checkout);
  const { files, conflicts, unclaimed, skipped } = plan;
  const patches = await mapFiles(files, ({ path, head, commit }) =>
    formatPatch(forCaller(checkout, [path]).join(), head, commit),
  );
  return {
    paths: forCaller(
      checkout,
      files.map(({ path }) => path),
    ),
    patch: patches.join(""),
    conflicts: forCaller(checkout, conflicts),
    unclaimed: forCaller(checkout, unclaimed),
    skipped: forCaller(checkout, skipped),
    uncertain: files.some(({ uncertain }) => uncertain),
  };
}

/** The files that would still differ from HEAD, on disk or in the index, after a commit of the agent's work. */
export async function readPersonsWork(checkout: Checkout): Promise<string[]> {
  const { plan, found } = await readPlan(checkout);
  const agents = new Set([
    ...plan.files.filter(({ whole }) => whole).map(({ path }) => path),
    ...found.nested,
  ]);
  // The agent may have staged a draft and then taken it back on disk.
  for (const { path, history } of found.files) {
    const { head = null, index = null } = found.dirty.get(path) ?? {};
    const isIndexClean = sameObject(head, index) || found.record.ownObjects.includes(index?.id ?? "");
    if (isIndexClean && sameContent(history.weave.inHead, history.weave.onDisk)) agents.add(path);
  }
  return forCaller(
    checkout,
    [...found.dirty.keys()].filter(within([checkout.prefix])).filter((path) => !agents.has(path)),
  );
}

async function readPlan(checkout: Checkout): Promise<{ plan: Plan; found: Survey }> {
  const turns = await findJoinedTurns(checkout);
  return atBoundary(checkout, async (ledger, look) => {
    await confirmEnclosing(ledger, turns);
    const found = await survey(ledger, look);
    return { found, plan: await planCommit(found, { include: [], exclude: [] }) };
  });
}
