import { finishInterruptedCommits } from "../apply/journal.js";
import type { FileLog, Timeline } from "../attribute/timeline/events.js";
import { findExchanges, joinRenamed } from "../attribute/timeline/renames.js";
import { readTimeline } from "../attribute/timeline/timeline.js";
import type { Checkout } from "../checkout/checkout.js";
import { within } from "../checkout/paths.js";
import { findJoinedLocks } from "../lock/lock.js";
import type { Entry } from "../log/entry.js";
import { type Log, withLog } from "../log/log.js";
import type { Version } from "../log/version.js";
import { Contents } from "../observe/contents.js";
import { observe } from "../observe/observe.js";
import { noteRenamedInCommits } from "../observe/renamed.js";

/** The log as it would be with a look at the checkout now. */
export interface Survey {
  log: Log;
  checkout: Checkout;
  entries: Entry[];
  timeline: Timeline;
  /** The files that this guard can see, and those of them that differ from HEAD. */
  isInView(path: string): boolean;
  dirty: FileLog[];
  /** Logs the look. Only a call that changes something does, so that a question changes no later answer. */
  record(): Promise<void>;
}

/** What to look at besides the workspace's dirty files. */
export interface Reach {
  /** Files to read even if they are clean or ignored. */
  extras?: (past: Timeline) => Iterable<string>;
  locks?: string[];
}

/** Runs `work` on a survey, under the log's lock. */
export async function withSurvey<T>(
  checkout: Checkout,
  reach: Reach,
  work: (survey: Survey) => Promise<T>,
): Promise<T> {
  const locks = reach.locks ?? (await findJoinedLocks(checkout));
  return withLog(checkout, async (log) => {
    await finishInterruptedCommits(log);
    const past = await log.entries();
    const [isInWorkspace, isLeftOut] = [within([checkout.prefix]), within(checkout.leaveOut)];
    const extras = [...(reach.extras?.(readTimeline(past)) ?? [])].filter((path) => !isLeftOut(path));
    // Another agent's workspace may be another folder.
    const scope = [checkout.prefix, ...[...log.fold.files.keys()].filter((path) => !isInWorkspace(path))];
    const { facts } = await observe(log, { scope, asksGit: true, extras, locks });
    if (reach.extras && facts[0]?.type === "seen") await noteRenamedInCommits(checkout, facts[0], past);
    const entries = past.concat(log.number(facts));
    const timeline = readTimeline(entries);
    const dirty = [...timeline.files.values()].filter((file) => isDirty(file) && !isLeftOut(file.path));
    const isInView = (path: string): boolean => isInWorkspace(path) && !isLeftOut(path);
    return work({ log, checkout, entries, timeline, isInView, dirty, record: () => log.append(facts) });
  });
}

/** Whether git would report a file, were it not told to overlook it. */
export function isDirty({ now }: FileLog): boolean {
  return now.head !== undefined && !now.isUnlisted && !now.isIgnored;
}

/** Files that are ready to be replayed. The names of one that was renamed share a log. */
export interface Opened {
  files: FileLog[];
  contents: Contents;
}

/** Fetches what it takes to replay these files. */
export async function openFiles(
  { log, timeline }: Survey,
  wanted: FileLog[],
  more: Version[] = [],
): Promise<Opened> {
  const exchanges = findExchanges(timeline, wanted);
  const related = exchanges.flatMap(({ gone, born }) => [...gone, ...born].map(({ file }) => file));
  const contents = await Contents.load(log, [...new Set([...wanted, ...related])], more);
  const joined = await joinRenamed(exchanges, (_, version) => contents.raw(version));
  return { files: [...new Set(wanted.map((file) => joined.get(file.path) ?? file))], contents };
}
