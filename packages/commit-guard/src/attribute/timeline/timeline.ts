import type { Entry, Saved, Seen } from "../../log/entry.js";
import { latest } from "../../log/fold.js";
import { contentKey, NO_FILE, versionOf } from "../../log/version.js";
import { type Author, undoer } from "../author.js";
import { credit, creditTurns } from "./credit.js";
import type { Timeline, Undo } from "./events.js";
import { mayHaveCommitted, type Step, stepOf } from "./evidence.js";
import { type Followed, judgeCheckout, lookOf, type Reading } from "./look.js";
import { indexSaves, keyOfSave, lateReportOf } from "./saves.js";
import { follow } from "./sighting.js";
import { noteStashes } from "./stashes.js";

/** Sorts a log by file and by turn, and says whose each change is. It reads no content. */
export function readTimeline(entries: readonly Entry[]): Timeline {
  const reading: Reading = {
    files: new Map(),
    turns: new Map(),
    undos: [],
    adopted: new Map(),
    commits: new Set(),
    head: null,
    isMerging: false,
    stashes: [],
    stashers: new Map(),
    looks: [],
    entries,
    open: [],
    resolutions: [],
    saves: indexSaves(entries),
  };
  const { turns, adopted } = reading;
  const ends = new Map(entries.filter((entry) => entry.type === "ended").map((entry) => [entry.step, entry]));
  for (const [index, entry] of entries.entries()) {
    if (entry.type === "seen") see(reading, entry, index);
    else if (entry.type === "turn")
      turns.set(entry.turn, { ...entry, commands: [], paths: new Set(), dropped: [] });
    else if (entry.type === "began") begin(reading, stepOf(entry, ends.get(entry.step)));
    else if (entry.type === "ended") reading.open = reading.open.filter(({ step }) => step !== entry.step);
    else if (entry.type === "adopted")
      adopted.set(entry.agent, [...(adopted.get(entry.agent) ?? []), ...entry.from]);
    else if (entry.type === "saved") save(reading, entry);
    else if (entry.type === "assigned") assign(reading, entry);
    else if (entry.type === "reverted") startUndo(reading, entry);
    else if (entry.type === "committed") commit(reading, entry);
  }
  creditTurns(reading);
  return reading;
}

type EntryOf<Type> = Extract<Entry, { type: Type }>;

function fileAt({ files }: Reading, path: string): Followed {
  const now = { disk: NO_FILE };
  const file = files.get(path) ?? {
    path,
    paths: [path],
    events: [],
    stagings: [],
    now,
    isTouched: false,
    isListed: false,
    saves: [],
  };
  files.set(path, file);
  return file;
}

function see(reading: Reading, seen: Entry<Seen>, index: number): void {
  const look = lookOf(reading, seen, index);
  for (const [path, sighting] of seen.files) {
    const file = fileAt(reading, path);
    file.saves = file.saves.filter(({ seq }) => reading.open.some((step) => step.seq < seq));
    file.saves.push(...lateReportOf(reading, path, sighting, look));
    follow(file, sighting, look);
  }
  if (seen.stashes) noteStashes(reading, seen.stashes, look);
  for (const [path, sighting] of seen.files) {
    const file = fileAt(reading, path);
    const isStillIgnored = sighting.head === undefined && !file.isListed && !file.pending;
    file.now = isStillIgnored
      ? { ...sighting, isIgnored: true }
      : latest(file.isListed ? file.now : undefined, sighting);
    Object.assign(file, { isListed: !sighting.isUnlisted, saves: [] });
  }
  if (seen.commits && mayHaveCommitted(judgeCheckout(reading, look)))
    for (const sha of seen.commits) reading.commits.add(sha);
  if (reading.undo) finishUndo(reading, reading.undo);
  if (seen.head === undefined) return;
  // Once a merge is committed, the way in which its conflicts were resolved is part of it.
  for (const change of seen.head === reading.head ? [] : reading.resolutions.splice(0))
    change.author = { ...change.author, kind: "nobody", claims: [] };
  if (!seen.isMerging) reading.resolutions = [];
  Object.assign(reading, { head: seen.head, isMerging: seen.isMerging === true }).looks.push(seen.seq);
}

function begin({ open, turns }: Reading, step: Step): void {
  open.push(step);
  const turn = turns.get(step.turn);
  if (turn) Object.assign(turn, { prefix: step.prefix, clock: turn.clock ?? step.clock });
  if (step.command) turn?.commands.push(step.command);
}

function save(reading: Reading, entry: Entry<Saved>): void {
  const file = fileAt(reading, entry.path);
  const isSeen =
    file.disk &&
    keyOfSave(entry.path, file.disk, file.now.changedAt) ===
      keyOfSave(entry.path, entry.content, entry.changedAt);
  if (!isSeen && reading.open.some((step) => step.covers(entry.path))) file.saves.push(entry);
}

function assign(reading: Reading, entry: EntryOf<"assigned">): void {
  const { to, seq, at } = entry;
  for (const [path, from] of entry.files) {
    Object.assign(fileAt(reading, path), { isTouched: true }).events.push({ type: "assign", entry, from });
    if (to) credit(reading, { kind: "agent", claims: [to], seq, at }, path);
  }
}

function commit(reading: Reading, { sha, files, seq, at }: EntryOf<"committed">): void {
  reading.commits.add(sha);
  const author: Author = { kind: "person", claims: [], seq, at };
  for (const [path, head, index] of files) {
    const file = fileAt(reading, path);
    if (!file.isListed || file.pending) continue;
    const { now, stagings } = file;
    file.events.push({ type: "change", author, head: versionOf(head) });
    // What stays staged is as much the person's as it was.
    const stager = { ...(stagings.at(-1)?.author ?? author), claims: [], seq };
    stagings.push({ author: stager, from: now.index ?? null, to: index, heads: [now.head ?? null, head] });
    file.now = { ...now, head, index };
  }
}

function startUndo(reading: Reading, entry: EntryOf<"reverted">): void {
  const agentOf = (turn: number): string =>
    reading.turns.get(turn)?.agent ?? entry.selection.agents?.[0] ?? "";
  const authors = entry.turns.map((turn) => undoer({ agent: agentOf(turn), turn }, entry));
  reading.undo = { entry, authors, written: [], isFinished: false, redone: new Set() };
  reading.undos.push(reading.undo);
}

function finishUndo(reading: Reading, undo: Undo): void {
  const { files, staged, stashes = [], turns, undos = [] } = undo.entry;
  undo.isFinished =
    undo.written.length === files.length &&
    !undo.isInDoubt &&
    files.every(([path, planned]) => contentKey(fileAt(reading, path).now.disk) === contentKey(planned)) &&
    staged.every(([path, object]) => fileAt(reading, path).now.index?.id === object?.id) &&
    stashes.every((sha) => reading.stashes.some((each) => each.sha === sha));
  for (const earlier of undo.isFinished ? reading.undos : [])
    if (undos.includes(earlier.entry.seq)) for (const turn of turns) earlier.redone.add(turn);
  reading.undo = undefined;
}
