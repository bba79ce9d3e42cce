import { ownerStatus } from "@handrail/durable-file";
import { within } from "../checkout/paths.js";
import { isHeld } from "../lock/lock.js";
import type { Began, Fact, Seen } from "../log/entry.js";
import type { OpenStep } from "../log/fold.js";
import type { Log } from "../log/log.js";
import { nextFileTime, readClock } from "./clock.js";
import { lookAtFiles, lookWithGit } from "./look.js";

/** What a call wants to see. */
interface Interest extends Pick<Began, "scope" | "targets" | "named" | "asksGit"> {
  /** Files to report even if they are clean or ignored. */
  extras?: string[];
  /** The locks that the caller is inside. */
  locks?: string[];
  /** A step begins, and must be able to tell its own files from all that are there now. */
  beginsStep?: boolean;
  /** Steps that are over, although their `end` never came. */
  givesUp?: (step: OpenStep) => boolean;
}

/** No host lets a tool run for longer. */
const MAX_OPEN_MS = 60 * 60 * 1000;

/**
 * Looks at the checkout, and gives the facts that bring the log up to the present. A look with git takes in every
 * open step that uses git, so that each change lies in a span of time during which the same steps were open.
 */
export async function observe(log: Log, interest: Interest): Promise<{ facts: Fact[]; clock: number }> {
  const { checkout, fold, store } = log;
  const standings = await Promise.all(
    fold.steps.map((step) => (interest.givesUp?.(step) ? "over" : standingOf(log, step))),
  );
  const those = (standing: string): OpenStep[] =>
    fold.steps.filter((_, index) => standings[index] === standing);
  const over = those("over");
  const undone = [...(fold.undo?.files ?? []), ...(fold.undo?.staged ?? [])].map(([path]) => path);
  const asksGit = fold.undo !== undefined || [interest, ...over].some((each) => each.asksGit);
  const watchers = [interest, ...(asksGit ? fold.steps : over)];
  const extras = [...new Set([...(interest.extras ?? []), ...undone])];
  const watched = [...new Set(watchers.flatMap(({ scope }) => scope))];
  const isWatched = within(watched);
  const scope = [...watched, ...extras.filter((path) => !isWatched(path))];
  const names = watchers.flatMap(({ targets = [], named = [] }) => [...targets, ...named]);

  const clock = await (interest.beginsStep ? nextFileTime : readClock)(checkout.state);
  const seen = await (asksGit
    ? lookWithGit(log, { scope, names, extras }, clock)
    : lookAtFiles(log, scope, clock));
  const inside = fold.steps.filter(
    (step) => step.agent === checkout.id && encloses(step, interest.locks ?? []),
  );
  const idsOf = (steps: OpenStep[]) => (steps.length > 0 ? steps.map(({ step }) => step) : undefined);
  Object.assign(seen, {
    running: idsOf(those("running")),
    inside: idsOf(inside),
    bytes: store.takeAddedBytes(),
  });
  const ends = over.map(({ step }): Fact => ({ type: "ended", step, isGivenUp: true }));
  return { facts: isNews(log, seen) ? [seen, ...ends] : ends, clock };
}

function isNews({ fold }: Log, { files, head, stashes }: Seen): boolean {
  return (
    files.length > 0 ||
    stashes !== undefined ||
    fold.undo !== undefined ||
    (head !== undefined && head !== fold.head)
  );
}

/** "in-doubt": the process that began it has gone, as a hook does, so its tool may be running or may never end. */
async function standingOf({ checkout }: Log, step: OpenStep): Promise<"running" | "in-doubt" | "over"> {
  if (step.key === undefined) return (await isHeld(checkout, step.locks)) ? "running" : "over";
  if (step.isOutrun || Date.now() - step.at > MAX_OPEN_MS) return "over";
  return (await ownerStatus(step.opener)) === "alive" ? "running" : "in-doubt";
}

/** Whether whoever is inside `locks` was started inside this step. */
function encloses(step: Began, locks: string[]): boolean {
  return step.key === undefined && locks.includes(step.locks.at(-1) ?? "");
}
