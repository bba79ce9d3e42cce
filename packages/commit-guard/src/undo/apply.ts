import { chmod } from "node:fs/promises";
import { decodePath, encodePath } from "@handrail/git-runner";
import { writeAllOrNothing } from "@handrail/worktree-merge";
import { unhurried } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { onDisk } from "../checkout/paths.js";
import { readHead } from "../checkout/refs.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";
import { lookOnce } from "../steps/boundary.js";
import type { Write } from "./reversal.js";
import { storeState } from "./states.js";

const USUAL_PERMISSIONS = 0o644;

/** Writes all the files or none, and returns the edits that this makes, or else the paths in the way. */
export async function applyWrites(
  ledger: Ledger,
  writes: Write[],
): Promise<{ edits: Edit[] } | { conflicts: string[] }> {
  const { checkout } = ledger;
  const head = await readHead(checkout);
  const edits = await mapFiles(
    writes,
    async ({ path, found, after, permissions = USUAL_PERMISSIONS }): Promise<Edit> => ({
      path,
      before: found,
      after: await storeState(ledger, after, permissions),
      at: Date.now(),
      heads: [head, head],
      owner: "agent",
    }),
  );
  const result = await writeAllOrNothing(
    checkout.root,
    writes.map(({ path, before, after }) => ({ path: encodePath(path), before, after })),
  );
  if (result.status === "conflict") return { conflicts: result.paths.map(decodePath) };

  // A secret that the agent deleted must not come back readable by all.
  await mapFiles(writes, async ({ path, before, after, permissions }) => {
    const isRestored = before.kind !== "file" && after.kind === "file";
    if (isRestored && permissions !== undefined) await chmod(onDisk(checkout.root, path), permissions);
  });
  // These writes are no open step's doing.
  const look = lookOnce({ ...ledger, checkout: unhurried(checkout) });
  for (const step of ledger.steps) step.baseline = await look(step.scope, step.baseline.askedGit);
  return { edits };
}
