import { within } from "../../checkout/paths.js";
import type { Began, Ended, Entry, Seen } from "../../log/entry.js";
import { coverageOf } from "../../log/fold.js";
import type { Version } from "../../log/version.js";
import type { Author } from "../author.js";

/** Nobody saves a file in so short a time by chance. */
const SHORT_STEP_MS = 1000;
/** Nor writes and commits one in this. */
const COMMITTING_MS = 5000;
/** A command has made its first writes by then, also on a busy machine. */
const STARTING_MS = 2000;

/** A step, with all that the log says of it. */
export interface Step extends Entry<Began> {
  end: Entry<Ended> | undefined;
  former: Map<string, Version>;
  covers(path: string): boolean;
  /** Whether it is known to write a path, or at least names it, or a background command writes it. */
  aimsAt(path: string): boolean;
  /** Whether it aims at this very file, rather than at a folder above it. */
  singlesOut(path: string): boolean;
  names(path: string): boolean;
  leavesToServer(path: string): boolean;
  /** Whether it had long been done with a path when that last changed. */
  wasDoneWith(path: string, changedAt: number): boolean;
}

/** Whose a change is, and the steps that say so. */
export interface Verdict {
  author: Author;
  steps: Step[];
}

/** Joins a step's two entries. */
export function stepOf(began: Entry<Began>, end: Entry<Ended> | undefined): Step {
  const former = new Map(end?.former);
  const [covers, isTarget, isNamed] = [coverageOf(began), within(began.targets), within(began.named)];
  const aimsAt = (path: string): boolean => isTarget(path) || former.has(path);
  const targets = new Set(began.targets);
  const isEarly = within(began.early);
  const doneAt = Math.max(began.at, end?.startedAt ?? 0) + STARTING_MS;
  return {
    ...began,
    end,
    former,
    covers: (path) => covers(path) || former.has(path),
    aimsAt,
    singlesOut: (path) => targets.has(path) || former.has(path),
    names: (path) => aimsAt(path) || isNamed(path),
    leavesToServer: within(began.alongside),
    wasDoneWith: (path, changedAt) => isEarly(path) && Number.isFinite(changedAt) && changedAt >= doneAt,
  };
}

/** Makes the function that says whose a change is, of those that one look found while `open` steps were open. */
export function judgeOf(seen: Entry<Seen>, open: Step[]): (path: string, changedAt?: number) => Verdict {
  const verdicts = new Map<string, Verdict>();
  return (path, changedAt = Number.POSITIVE_INFINITY) => {
    const able = open.filter(
      (step) =>
        step.covers(path) &&
        changedAt >= (step.end?.startedAt ?? 0) &&
        (step.aimsAt(path) || !step.leavesToServer(path)),
    );
    const exact = able.filter((step) => step.singlesOut(path));
    const aiming = exact.some((step) => hasRunBy(seen, step))
      ? exact
      : able.filter((step) => step.aimsAt(path));
    const isLate = aiming.length > 0 && aiming.every((step) => step.wasDoneWith(path, changedAt));
    const key = `${able.map(({ seq }) => seq)} ${aiming.map(({ seq }) => seq)} ${isLate}`;
    const verdict = verdicts.get(key) ?? decide(seen, able, aiming, isLate);
    verdicts.set(key, verdict);
    return verdict;
  };
}

function decide(seen: Entry<Seen>, able: Step[], aiming: Step[], isLate: boolean): Verdict {
  const when = { seq: seen.seq, at: seen.at };
  if (able.length === 0) return { author: { kind: "person", claims: [], ...when }, steps: [] };
  const hasRun = (step: Step): boolean => hasRunBy(seen, step);
  const named = aiming.filter(hasRun);
  const claimers = named.length > 0 ? named : able.filter((step) => hasRun(step) && step.writes !== "check");
  // A step that names the file yields only to another that does, or that claims everything.
  const isRival = (step: Step): boolean =>
    (hasRun(step) || seen.running?.includes(step.step) === true) &&
    (named.length === 0 || aiming.includes(step) || step.writes === "all") &&
    claimers.some((claimer) => claimer.agent !== step.agent && !areNested(claimer, step));
  if (claimers.length === 0 || able.some(isRival))
    return { author: { kind: "unclaimed", claims: claimsOf(able), ...when }, steps: able };

  const around = able.filter((step) => hasRun(step) && claimers.some((claimer) => areNested(claimer, step)));
  const steps = [...new Set([...claimers, ...around])];
  const isPresumed =
    isLate || claimers.every((step) => step.end?.isUncertain || (named.length === 0 && leavesRoom(step)));
  const isUncertain = isPresumed || claimers.every((step) => step.isUncertain);
  const { command } = claimers[0] as Step;
  return {
    author: { kind: "agent", claims: claimsOf(steps), isPresumed, isUncertain, command, ...when },
    steps,
  };
}

function hasRunBy(seen: Entry<Seen>, { step, end }: Step): boolean {
  return (end && !end.isGivenUp) || seen.inside?.includes(step) === true;
}

/** Whether the person could well have saved a file during a command. */
function leavesRoom({ writes, isUncertain, alongside, at, end }: Step): boolean {
  if (writes === "all") return false;
  return (
    isUncertain ||
    alongside !== undefined ||
    !end ||
    end.at - Math.max(at, end.startedAt ?? 0) >= SHORT_STEP_MS
  );
}

function areNested(a: Step, b: Step): boolean {
  const encloses = (outer: Step, inner: Step): boolean =>
    outer.key === undefined && inner.locks.includes(outer.locks.at(-1) ?? "");
  return encloses(a, b) || encloses(b, a);
}

function claimsOf(steps: Step[]): Author["claims"] {
  const latest = steps.toSorted((a, b) => a.seq - b.seq);
  return [...new Map(latest.map(({ agent, turn }) => [agent, { agent, turn }])).values()];
}

/** Whether commits that were made during these steps are theirs, rather than the person's in another window. */
export function mayHaveCommitted({ author, steps }: Verdict): boolean {
  const says = ({ command, at, end }: Step): boolean =>
    command === undefined
      ? !author.isUncertain && (end?.at ?? at) - at < COMMITTING_MS
      : /\bcommit\b/.test(command);
  return author.kind === "agent" && steps.some(says);
}

/** Whether these steps changed the index. In doubt, they did if that lost something, which an undo then puts back. */
export function mayHaveStaged({ author, steps }: Verdict, wasClean: boolean): boolean {
  return steps.some(({ writes, command, asksGit }) => {
    if (writes === "all" || /\bgit\b/.test(command ?? "")) return true;
    if (writes === "anything") return !(wasClean && author.isPresumed);
    return command === undefined && asksGit;
  });
}
