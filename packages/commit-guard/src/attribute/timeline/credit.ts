import type { Author } from "../author.js";
import { type Timeline, type TurnLog, writesOf } from "./events.js";

/** Tells each turn which files it changed, and when. This comes last, since later entries can change whose a change is. */
export function creditTurns(timeline: Timeline): void {
  for (const file of timeline.files.values()) {
    for (const { author, isIncidental } of file.isTouched ? writesOf(file) : []) {
      credit(timeline, author, file.path);
      const turns = author.kind === "agent" && !isIncidental ? turnLogsOf(timeline, author) : [];
      for (const turn of turns) turn.wrote = Math.max(turn.wrote ?? 0, author.seq);
    }
    for (const { author, to, heads } of file.stagings) {
      const followsHead = heads[0]?.id !== heads[1]?.id && to?.id === heads[1]?.id;
      if (author.kind !== "agent" || followsHead) continue;
      file.isTouched = true;
      credit(timeline, author, file.path);
    }
  }
  for (const { entry, authors } of timeline.undos)
    for (const turn of authors.flatMap((author) => turnLogsOf(timeline, author))) noteActivity(turn, entry);
}

/** Adds a path to an author's turns. */
export function credit(timeline: Timeline, author: Author, path: string): void {
  for (const turn of turnLogsOf(timeline, author)) {
    turn.paths.add(path);
    // Anyone's call may find an unclaimed change, so its time says nothing of when the agent was at work.
    noteActivity(turn, author.kind === "agent" ? author : { seq: 0, at: turn.at });
  }
}

/** The turns that an author stands for. */
export function turnLogsOf({ turns }: Timeline, { claims }: Author): TurnLog[] {
  return claims.flatMap(({ turn }) => turns.get(turn) ?? []);
}

/** Notes that a turn was at work in an entry. */
export function noteActivity(turn: TurnLog, { seq, at }: { seq: number; at: number }): void {
  if (!turn.active || seq > turn.active.seq) turn.active = { seq, at };
}
