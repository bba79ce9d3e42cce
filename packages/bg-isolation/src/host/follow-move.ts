import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { exists } from "@handrail/basics";
import type { Checkout, Worktree } from "../journal/events.js";
import type { JournalState } from "../journal/state.js";
import type { Host } from "./host.js";
import { findWhereabouts, markOf, type Whereabouts } from "./whereabouts.js";

const RUN_FOLDERS = ["refs/heads/handrail", "refs/handrail/runs", "worktrees"];
const PACKED_RUN = /(?<= refs\/(?:heads\/handrail|handrail\/runs)\/)\w+$/gm;

/** Records that the workspace's checkout has been renamed, if the journal still has it elsewhere. Runs no git. */
export async function followMove(host: Host): Promise<void> {
  const { state } = host.journal;
  if (state.roots.size + state.runs.size === 0) return;
  const here = await findWhereabouts(await host.workspace());
  if (here.inside) return;
  const from = (await byMark(state, here)) ?? (await byRefs(state, here));
  if (from) await host.journal.append({ type: "moved", from, to: here.checkout, commonDir: here.commonDir });
}

async function byMark({ roots }: JournalState, { checkout }: Whereabouts): Promise<Checkout | undefined> {
  const { mark } = checkout;
  const root = roots.get(mark ?? "");
  // A folder that is mounted twice has not moved.
  return root && root !== checkout.root && (await markOf(root)) !== mark ? { root, mark } : undefined;
}

/** A move to another disk changes the mark. It shows in a run whose repository is gone and whose work is here. */
async function byRefs(
  state: JournalState,
  { checkout, commonDir }: Whereabouts,
): Promise<Checkout | undefined> {
  if (!commonDir || state.runs.size === 0) return undefined;
  const isMain = (place: Pick<Worktree, "root" | "commonDir">): boolean =>
    place.commonDir === join(place.root, ".git");
  for (const runId of await runsHeldBy(commonDir)) {
    const run = state.runs.get(runId);
    const worktree = run?.worktree;
    if (!worktree || worktree.commonDir === commonDir) continue;
    const isThisOne =
      worktree.root === checkout.root || (isMain(worktree) && isMain({ ...checkout, commonDir }));
    if (isThisOne && !(await exists(worktree.commonDir))) return run.checkout ?? { root: worktree.root };
  }
  return undefined;
}

/** What cannot be read gives no sign of a move, and must not fail a listing. */
async function runsHeldBy(commonDir: string): Promise<string[]> {
  const packed = await readFile(join(commonDir, "packed-refs"), "latin1").catch(() => "");
  const loose = await Promise.all(
    RUN_FOLDERS.map((folder) => readdir(join(commonDir, folder)).catch(() => [])),
  );
  return [...loose.flat(), ...(packed.match(PACKED_RUN) ?? [])];
}
