import type { Lock } from "@handrail/durable-file";
import type { Host } from "../host/host.js";
import { holdParentWorktree, type ParentWorktree } from "../worktree/children.js";
import type { Site } from "./site.js";
import { wrapUpParent } from "./wrap-up.js";

/** The same stages for a run that starts in another's worktree, which stays for as long as they take. */
export function childSite(host: Host, site: Site, inside: ParentWorktree): Site {
  let lock: Lock | undefined;
  const leave = async (): Promise<void> => {
    await lock?.release();
    await wrapUpParent(host.neighbour(inside.parent.stateDir), inside.parent.runId);
  };
  return {
    ...site,
    async open(run, signal) {
      try {
        lock = await holdParentWorktree(inside, run.runId);
        await site.open?.(run, signal);
      } catch (error) {
        await leave();
        throw error;
      }
    },
    async finish(run, outcome, straggler) {
      const last = (await site.finish?.(run, outcome, straggler)) ?? outcome;
      await leave();
      return last;
    },
  };
}
