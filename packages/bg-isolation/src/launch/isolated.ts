import { messageOf } from "@handrail/basics";
import type { StartResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import type { Worktree } from "../journal/events.js";
import { placeWorktree } from "../worktree/place.js";
import { failStart, runBackgroundInPlace } from "./in-place.js";
import type { Order, Site } from "./site.js";
import { isolationFailure, worktreeSite } from "./worktree-site.js";

/** Starts a run in a worktree of its own, which exists by the time this resolves. */
export function runBackgroundIsolated(host: Host, order: Order): Promise<StartResult> {
  const reason = `${order.cwd} is not in a git repository. Run git init and make a first commit.`;
  return isolateOr(host, order, () => failStart(host, order, isolationFailure(reason, order.request)));
}

/** Starts a run isolated in a repository, and in place outside one. A git that fails is never a reason to go in place. */
export function runBackgroundAuto(host: Host, order: Order): Promise<StartResult> {
  return isolateOr(host, order, async () => {
    const result = await runBackgroundInPlace(host, order);
    if (result.status === "started") {
      host.noticeOnce(
        `${host.cwd} is not in a git repository, so background runs work in that folder itself, without isolation.`,
      );
    }
    return result;
  });
}

async function isolateOr(
  host: Host,
  order: Order,
  outsideRepository: () => Promise<StartResult>,
): Promise<StartResult> {
  const isolated: Order = { ...order, request: { ...order.request, isolation: "worktree" } };
  let worktree: Worktree | null;
  try {
    worktree = await placeWorktree(order.cwd, order.runId, host.worktreeDirs, order.request.from);
  } catch (error) {
    return failStart(host, isolated, isolationFailure(messageOf(error), order.request));
  }
  if (!worktree) return outsideRepository();
  if (order.inside && !order.request.from) {
    const { checkout, head = worktree.head } = order.inside;
    worktree = {
      ...worktree,
      root: checkout.root,
      head,
      source: { root: worktree.root, head: worktree.head },
    };
  }
  const site: Site = {
    ...worktreeSite(host, worktree),
    record: { worktree, branch: `handrail/${order.runId}` },
  };
  return runBackgroundInPlace(host, isolated, site);
}
