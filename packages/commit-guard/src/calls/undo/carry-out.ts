import { demandIndex, restoreAround, writeFiles } from "../../apply/reversal.js";
import { unhurried } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import type { Reverted } from "../../log/entry.js";
import { NO_FILE } from "../../log/version.js";
import { observe } from "../../observe/observe.js";
import { storeState } from "../../observe/states.js";
import type { Reversal } from "../../plan/plans.js";
import { turnsTakenBack } from "../../plan/undos.js";
import type { Survey } from "../survey.js";

/** Logs the intent first, so that after a kill the next look can tell our writes from the person's. */
export async function carryOut(
  { log, checkout, timeline, record }: Survey,
  reversal: Reversal,
): Promise<string[]> {
  const { order, writes, moves, staged, stashes, skipped, conflicts } = reversal;
  if (staged.length > 0) await demandIndex(checkout);
  const files: Reverted["files"] = await mapFiles(writes, async ({ path, before, after, permissions }) => {
    await storeState(log, before);
    return [path, await storeState(log, after, permissions)];
  });
  for (const { from, path, version } of moves) files.push([from, NO_FILE], [path, version]);
  const turns = turnsTakenBack(reversal);
  await record();
  await log.append([
    {
      type: "reverted",
      turns,
      selection: order.selection,
      include: order.include,
      undos: order.undos,
      files,
      staged: staged.map(({ path, object }) => [path, object]),
      stashes: stashes.length > 0 ? stashes.map(({ sha }) => sha) : undefined,
      hasSkips: skipped.length + conflicts.length > 0 || undefined,
    },
  ]);
  const calm = {
    ...log,
    checkout: unhurried(checkout),
    get fold() {
      return log.fold;
    },
  };
  try {
    const inTheWay = await writeFiles(
      checkout,
      reversal,
      Math.min(...turns.map((turn) => timeline.turns.get(turn)?.clock ?? 0)),
    );
    if (inTheWay.length === 0) await restoreAround(calm, reversal);
    return inTheWay;
  } finally {
    await log.append((await observe(calm, { scope: [checkout.prefix], asksGit: true })).facts);
  }
}
