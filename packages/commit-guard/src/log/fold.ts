import { within } from "../checkout/paths.js";
import type { Began, Entry, Reverted, Seen, Sighting, Stash } from "./entry.js";
import { hasShrunk, sameVersion, type Version, versionOf } from "./version.js";

/** A step that has begun and not ended. */
export interface OpenStep extends Entry<Began> {
  /** Its agent has started another turn. */
  isOutrun?: true;
  /** The paths that have changed under it, with when, and with what they held if that was not kept. */
  changed: [path: string, at: number | null, lost?: Version][];
}

/** An agent's latest turn. */
interface Current {
  turn: number;
  label?: string;
  assistant?: string;
  /** "over": it was undone, so that the next step starts another. */
  state: "new" | "used" | "over";
}

/** All of the log that it takes to write the next entry. It does not grow with the log. */
export interface Fold {
  seq: number;
  turn: number;
  /** Missing until git has been asked. */
  head?: string | null;
  stashes: Stash[];
  files: Map<string, Sighting>;
  steps: OpenStep[];
  agents: Map<string, Current>;
  /** An undo whose outcome no look has seen yet. */
  undo?: Reverted;
  hasUndos?: true;
  prunedAt?: number;
  bytesSincePruned: number;
}

/** The fold of no entries. */
export function emptyFold(): Fold {
  return {
    seq: 0,
    turn: 0,
    stashes: [],
    files: new Map(),
    steps: [],
    agents: new Map(),
    bytesSincePruned: 0,
  };
}

/** Takes the next entry into a fold. */
export function foldIn(fold: Fold, entry: Entry): void {
  if (!(entry.seq > fold.seq)) return;
  fold.seq = entry.seq;
  fold.prunedAt ??= entry.at;
  if ("bytes" in entry) fold.bytesSincePruned += entry.bytes ?? 0;
  switch (entry.type) {
    case "seen":
      see(fold, entry);
      return;
    case "turn": {
      const { agent, turn, label, assistant } = entry;
      fold.turn = Math.max(fold.turn, turn);
      fold.agents.set(agent, { turn, label, assistant, state: "new" });
      for (const step of entry.isImplied ? [] : fold.steps)
        if (step.agent === agent && !step.outlivesTurn) step.isOutrun = true;
      return;
    }
    case "began":
      fold.steps.push({ ...entry, changed: [] });
      mark(fold, [entry.turn], "used");
      return;
    case "assigned":
      mark(fold, entry.to ? [entry.to.turn] : [], "used");
      return;
    case "ended":
      fold.steps = fold.steps.filter(({ step }) => step !== entry.step);
      return;
    case "reverted":
      Object.assign(fold, { undo: entry, hasUndos: true });
      mark(fold, entry.turns, "over");
      return;
    case "committed":
      for (const [path, head, index] of entry.files) {
        const listed = fold.files.get(path);
        if (listed) fold.files.set(path, { ...listed, head, index });
      }
      return;
    case "pruned":
      Object.assign(fold, { turn: Math.max(fold.turn, entry.turn), prunedAt: entry.at, bytesSincePruned: 0 });
  }
}

function mark({ agents }: Fold, turns: number[], state: Current["state"]): void {
  for (const current of agents.values())
    if (turns.includes(current.turn) && current.state !== "over") current.state = state;
}

function see(fold: Fold, seen: Seen): void {
  for (const step of fold.steps) step.changed = step.changed.concat(changedUnder(fold, step, seen));
  for (const [path, sighting] of seen.files) {
    if (sighting.isUnlisted) fold.files.delete(path);
    else fold.files.set(path, latest(fold.files.get(path), sighting));
  }
  if (seen.head !== undefined) fold.head = seen.head;
  fold.stashes = seen.stashes ?? fold.stashes;
  fold.undo = undefined;
}

/** A sighting that did not ask git leaves what git last said. */
export function latest(earlier: Sighting | undefined, sighting: Sighting): Sighting {
  if (!earlier || sighting.head !== undefined) return sighting;
  const { head, index, isIgnored, isUnmerged } = earlier;
  return { ...sighting, head, index, isIgnored, isUnmerged };
}

/** A test for the paths that a step watches. */
export function coverageOf({ scope, leaveOut }: Began): (path: string) => boolean {
  const [isInScope, isLeftOut] = [within(scope), within(leaveOut)];
  return (path) => isInScope(path) && !isLeftOut(path);
}

function changedUnder({ files, steps, undo }: Fold, step: OpenStep, seen: Seen): OpenStep["changed"] {
  const [covers, isTarget] = [coverageOf(step), within(step.targets)];
  const isNamed = within([...(step.targets ?? []), ...(step.named ?? [])]);
  const isOthers = within([
    ...steps.flatMap(({ agent, targets = [] }) =>
      agent === step.agent || step.writes === "all" ? [] : targets,
    ),
    ...(step.alongside ?? []),
    ...(undo?.files.map(([path]) => path) ?? []),
  ]);
  return seen.files.flatMap(([path, now]): OpenStep["changed"] => {
    const then = files.get(path);
    if (!covers(path) || (isOthers(path) && !isTarget(path)) || now.disk.kind === "unseen") return [];
    const before = then?.disk ?? versionOf(now.was === undefined ? now.head : now.was);
    const isLost = before.kind === "unread" || (before.kind === "unseen" && now.disk.kind === "absent");
    const isIncidental =
      (then ?? now).isIgnored &&
      !isNamed(path) &&
      !(isLost && now.disk.kind === "absent") &&
      !hasShrunk(before, now.disk);
    const isFirstLook =
      !then && (now.head === undefined || (now.isIgnored && (now.changedAt ?? 0) < step.clock));
    if (isIncidental || isFirstLook || sameVersion(before, now.disk)) return [];
    const at =
      before.kind === "absent" && (now.bornAt ?? step.clock) < step.clock ? null : (now.changedAt ?? null);
    return [isLost ? [path, at, before] : [path, at]];
  });
}
