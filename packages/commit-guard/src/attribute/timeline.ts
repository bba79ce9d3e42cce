import { parentsOf } from "../checkout/paths.js";
import type { Ended, Entry, Seen } from "../log/entry.js";
import { latest } from "../log/fold.js";
import { contentKey, NO_FILE, versionOf } from "../log/version.js";
import { type Change, isStep, type Timeline, type TurnLog, type Undo, writesOf } from "./events.js";
import { judgeOf, mayHaveCommitted, type Step, stepOf } from "./evidence.js";
import type { Author } from "./line.js";
import { type Followed, follow, type Look } from "./sighting.js";

/** Sorts a log by file and by turn, and says whose each change is. It reads no content. */
export function readTimeline(entries: readonly Entry[]): Timeline {
  const reading = new Reading(entries);
  for (const [index, entry] of entries.entries()) reading.take(entry, index);
  return reading.finish();
}

class Reading {
  readonly #files = new Map<string, Followed>();
  readonly #timeline: Timeline = {
    files: this.#files,
    turns: new Map(),
    undos: [],
    adopted: new Map(),
    commits: new Set(),
    head: null,
    isMerging: false,
    stashes: [],
    stashers: new Map(),
    looks: [],
  };
  readonly #ends = new Map<string, Entry<Ended>>();
  #open: Step[] = [];
  #undo: Undo | undefined;
  #resolutions: Change[] = [];

  constructor(private readonly entries: readonly Entry[]) {
    for (const entry of entries) if (entry.type === "ended") this.#ends.set(entry.step, entry);
  }

  take(entry: Entry, index: number): void {
    const { turns, undos, adopted, commits } = this.#timeline;
    const { seq, at } = entry;
    switch (entry.type) {
      case "seen":
        this.#see(entry, index);
        break;
      case "turn":
        turns.set(entry.turn, { ...entry, commands: [], paths: new Set(), dropped: [] });
        break;
      case "began": {
        this.#open.push(stepOf(entry, this.#ends.get(entry.step)));
        const turn = turns.get(entry.turn);
        if (turn) Object.assign(turn, { prefix: entry.prefix, clock: turn.clock ?? entry.clock });
        if (entry.command) turn?.commands.push(entry.command);
        break;
      }
      case "ended":
        this.#open = this.#open.filter(({ step }) => step !== entry.step);
        break;
      case "saved":
        this.#save(entry);
        break;
      case "adopted":
        adopted.set(entry.agent, [...(adopted.get(entry.agent) ?? []), ...entry.from]);
        break;
      case "assigned":
        for (const [path, from] of entry.files) {
          Object.assign(this.#file(path), { isTouched: true }).events.push({ type: "assign", entry, from });
          if (entry.to) this.#credit({ kind: "agent", claims: [entry.to], seq, at }, path);
        }
        break;
      case "reverted": {
        const authorIn = (turn: number): Author => {
          const agent = turns.get(turn)?.agent ?? entry.selection.agents?.[0] ?? "";
          return { kind: "agent", claims: [{ agent, turn }], seq, at, undo: seq };
        };
        this.#undo = {
          entry,
          authors: entry.turns.map(authorIn),
          written: [],
          isFinished: false,
          redone: new Set(),
        };
        undos.push(this.#undo);
        break;
      }
      case "committed": {
        commits.add(entry.sha);
        const author: Author = { kind: "person", claims: [], seq, at };
        for (const [path, head, index] of entry.files) {
          const file = this.#file(path);
          if (!file.isListed || file.pending) continue;
          file.events.push({ type: "change", author, head: versionOf(head) });
          // What stays staged is as much the person's as it was.
          const stager = file.stagings.at(-1)?.author ?? author;
          const heads = [file.now.head ?? null, head] as const;
          file.stagings.push({
            author: { ...stager, claims: [], seq },
            from: file.now.index ?? null,
            to: index,
            heads: [...heads],
          });
          file.now = { ...file.now, head, index };
        }
      }
    }
  }

  /** Credits turns only now, since later entries can change whose a change is. */
  finish(): Timeline {
    for (const file of this.#files.values()) {
      for (const { author, disk, exposes, isIncidental } of file.isTouched ? writesOf(file) : [])
        this.#credit(author, file.path, !isIncidental && (disk !== undefined || exposes));
      for (const { author, to, heads } of file.stagings) {
        if (author.kind !== "agent" || (heads[0]?.id !== heads[1]?.id && to?.id === heads[1]?.id)) continue;
        file.isTouched = true;
        this.#credit(author, file.path);
      }
    }
    for (const { entry, authors } of this.#timeline.undos)
      for (const turn of authors.flatMap((author) => this.#turnsOf(author))) noteActivity(turn, entry);
    return this.#timeline;
  }

  #turnsOf({ claims }: Author): TurnLog[] {
    return claims.flatMap(({ turn }) => this.#timeline.turns.get(turn) ?? []);
  }

  #credit(author: Author, path: string, counts = false): void {
    for (const turn of this.#turnsOf(author)) {
      turn.paths.add(path);
      // Anyone's call may find an unclaimed change, so its time says nothing of when the agent was at work.
      noteActivity(turn, author.kind === "agent" ? author : { seq: 0, at: turn.at });
      if (counts && author.kind === "agent") turn.wrote = Math.max(turn.wrote ?? 0, author.seq);
    }
  }

  #file(path: string): Followed {
    let file = this.#files.get(path);
    if (!file) {
      const now = { disk: NO_FILE };
      file = {
        path,
        paths: [path],
        events: [],
        stagings: [],
        now,
        isTouched: false,
        isListed: false,
        saves: [],
      };
      this.#files.set(path, file);
    }
    return file;
  }

  #save(entry: Extract<Entry, { type: "saved" }>): void {
    const file = this.#file(entry.path);
    const last = writesOf(file).at(-1);
    const isReportedLate =
      last?.changedAt === entry.changedAt && contentKey(last?.disk ?? NO_FILE) === contentKey(entry.content);
    if (last && isReportedLate) {
      const { kind, isPresumed, seq, at } = last.author;
      if (isPresumed || kind === "unclaimed") last.author = { kind: "person", claims: [], seq, at };
    } else if (this.#open.some((step) => step.covers(entry.path))) file.saves.push(entry);
  }

  #see(seen: Entry<Seen>, index: number): void {
    const timeline = this.#timeline;
    const look = this.#lookOf(seen, index);
    const hasHeadMoved = seen.head !== undefined && seen.head !== timeline.head;
    for (const [path, sighting] of seen.files) {
      const file = this.#file(path);
      file.saves = file.saves.filter(({ seq }) => this.#open.some((step) => step.seq < seq));
      follow(file, sighting, look);
    }
    this.#noteStashes(seen, look);
    for (const [path, sighting] of seen.files) {
      const file = this.#file(path);
      file.now = latest(file.isListed ? file.now : undefined, sighting);
      if (sighting.head === undefined && !file.isListed && !file.pending) file.now.isIgnored = true;
      Object.assign(file, { isListed: !sighting.isUnlisted, saves: [] });
    }
    if (hasHeadMoved)
      for (const change of this.#resolutions.splice(0))
        change.author = { ...change.author, kind: "nobody", claims: [] };
    if (seen.commits && mayHaveCommitted(this.#whoever(look)))
      for (const sha of seen.commits) timeline.commits.add(sha);
    if (this.#undo) this.#finishUndo(this.#undo);
    if (seen.head === undefined) return;
    timeline.head = seen.head;
    timeline.looks.push(seen.seq);
    this.#timeline.isMerging = seen.isMerging === true;
    if (!this.#timeline.isMerging) this.#resolutions = [];
  }

  #lookOf(seen: Entry<Seen>, index: number): Look {
    const { head, looks, stashers } = this.#timeline;
    const person: Author = { kind: "person", claims: [], seq: seen.seq, at: seen.at };
    const isNewStop = seen.isMerging && (!this.#timeline.isMerging || seen.head !== head);
    let departed: { keys: Set<string>; isAnyUnexplained: boolean } | undefined;
    const isIgnored = (path: string): boolean => {
      const file = this.#files.get(path);
      return file?.isListed === true && file.now.isIgnored === true;
    };
    return {
      seen,
      judge: judgeOf(seen, this.#open),
      person,
      nobody: { ...person, kind: "nobody" },
      undo: this.#undo,
      undoFiles: new Map(this.#undo?.entry.files),
      isFirstWithGit: looks.length === 0,
      merge: isNewStop
        ? "stopped"
        : this.#timeline.isMerging && !seen.isMerging && seen.head === head
          ? "aborted"
          : undefined,
      resolutions: this.#resolutions,
      wasIgnored: (path) => parentsOf(path).some(isIgnored),
      hasDeparted: (key) => {
        departed ??= this.#departures(seen);
        return departed.isAnyUnexplained || departed.keys.has(key);
      },
      isAgentsStash: (sha) => stashers.get(sha)?.author.kind === "agent",
      isLastSighting: (path, until) => {
        for (let at = index + 1; (this.entries[at]?.seq ?? until) < until; at++) {
          const later = this.entries[at];
          if (later?.type === "seen" && later.files.some(([other]) => other === path)) return false;
        }
        return true;
      },
    };
  }

  #departures({ files }: Seen): { keys: Set<string>; isAnyUnexplained: boolean } {
    const arrived = new Set(files.map(([, { disk }]) => contentKey(disk)));
    const left = files.flatMap(([path, { disk, head, isIgnored }]) => {
      const file = this.#files.get(path);
      const key = contentKey(file?.isListed ? file.now.disk : versionOf(head));
      return key === contentKey(disk) || key === "absent" || key === "unseen"
        ? []
        : { key, isGone: disk.kind === "absent" && !isIgnored };
    });
    return {
      keys: new Set(left.map(({ key }) => key)),
      isAnyUnexplained: left.some(({ key, isGone }) => isGone && !arrived.has(key)),
    };
  }

  /** The verdict on what belongs to no file, such as a commit or a stash entry. */
  #whoever({ judge, undo, person }: Look): ReturnType<Look["judge"]> {
    const step = this.#open.findLast(({ asksGit, end }) => asksGit && end && !end.isGivenUp);
    return step?.scope[0] !== undefined && !undo ? judge(step.scope[0]) : { author: person, steps: [] };
  }

  #noteStashes({ stashes, files }: Entry<Seen>, look: Look): void {
    if (!stashes) return;
    const { stashers, stashes: old } = this.#timeline;
    const { author, steps } = this.#whoever(look);
    const says = steps.some(({ command }) =>
      command === undefined ? !author.isUncertain : /\bstash\b/.test(command),
    );
    const holdsPersons = ([path]: Seen["files"][number]): boolean => {
      const { events } = this.#file(path);
      const since = events.slice(events.findLastIndex(({ type }) => type === "clean"));
      return (
        since.some(
          (event) =>
            event.type === "change" &&
            event.disk &&
            (!isStep(event.author) || event.author.isPresumed) &&
            contentKey(event.disk) !== contentKey(event.from ?? NO_FILE),
        ) ||
        this.#file(path).stagings.some(
          (staging) =>
            staging.author.kind === "person" &&
            staging.to?.id !== staging.heads[1]?.id &&
            staging.to?.id === this.#file(path).now.index?.id,
        )
      );
    };
    for (const { sha } of stashes)
      if (!stashers.has(sha))
        stashers.set(sha, { author: says ? author : look.person, isPersonal: files.some(holdsPersons) });
    const dropped = old.filter(({ sha }) => !stashes.some((each) => each.sha === sha));
    for (const turn of author.kind === "agent" && (says || steps.every(({ writes }) => writes !== "all"))
      ? this.#turnsOf(author)
      : []) {
      const isOlder = ({ sha }: { sha: string }): boolean =>
        !stashers.get(sha)?.author.claims.some((claim) => claim.turn === turn.turn);
      turn.dropped.push(...dropped.filter(isOlder));
      if (turn.dropped.length > 0) noteActivity(turn, author);
    }
    this.#timeline.stashes = stashes;
  }

  #finishUndo(undo: Undo): void {
    const { files, staged, stashes = [], turns, undos = [] } = undo.entry;
    undo.isFinished =
      undo.written.length === files.length &&
      staged.every(([path, object]) => this.#file(path).now.index?.id === object?.id) &&
      stashes.every((sha) => this.#timeline.stashes.some((each) => each.sha === sha));
    for (const earlier of undo.isFinished ? this.#timeline.undos : [])
      if (undos.includes(earlier.entry.seq)) for (const turn of turns) earlier.redone.add(turn);
    this.#undo = undefined;
  }
}

function noteActivity(turn: TurnLog, { seq, at }: { seq: number; at: number }): void {
  if (!turn.active || seq > turn.active.seq) turn.active = { seq, at };
}
