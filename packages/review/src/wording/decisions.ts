import type { Conflict, Presumed, Skip } from "@handrail/commit-guard";
import type { Voice } from "../desk.js";
import { type Line, lines, listing, type Style } from "./lines.js";
import { count, oneLine, shorten, showPath, turnList } from "./text.js";

const MOST_QUOTED_LINES = 6;

/** What to call the person. A model would take "you" for itself. */
export function personFor({ by }: Voice): string {
  return by === "model" ? "the person" : "you";
}

/** Each conflict as `path:line`, with both texts. */
export function wordConflicts(conflicts: readonly Conflict[], voice: Voice): Line[] {
  return conflicts.flatMap(({ path, line, kind, reason, person, agent, turn }) => {
    const other = turn === undefined ? personFor(voice) : `turn ${turn}`;
    const hasText = kind === "lines" || person !== "" || agent !== "";
    return lines(
      { text: `  ${showPath(path)}:${line}  ${reason}`, style: "red" },
      hasText && [...quoted(other, person, "cyan"), ...quoted("agent", agent, "green")],
    );
  });
}

function quoted(who: string, text: string, style: Style): Line[] {
  const all = text === "" ? ["(no lines)"] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  const more = all.length - MOST_QUOTED_LINES;
  const shown = [...all.slice(0, MOST_QUOTED_LINES), ...(more > 0 ? [`(${count(more, "more line")})`] : [])];
  return shown.map((each, index) => ({
    text: `    ${(index === 0 ? `${who}:` : "").padEnd(11)} ${shorten(each, 200)}`,
    style,
  }));
}

/** The ways to commit past a conflict. Only the person is offered the one that takes their lines. */
export function commitAdvice(conflicts: readonly Conflict[], { by, prefix }: Voice): string[] {
  const turns = [...new Set(conflicts.flatMap(({ turn }) => turn ?? []))];
  return [
    `${prefix}commit --skip-conflicts goes on without these lines, and --exclude PATH without that file.`,
    ...(turns.length > 0
      ? [`Or commit ${turnList(turns)} with it: give --turn for each, or --all for every agent's work.`]
      : []),
    ...(by === "model" ? [] : ["--include PATH takes that file whole, with your lines."]),
  ];
}

/** Presumed files, each with the command during which it changed. */
export function wordPresumed(heading: string, presumed: readonly Presumed[]): Line[] {
  const rows = presumed.map(
    ({ path, command }) => `  ${showPath(path)}${command ? `  (during: ${oneLine(command)})` : ""}`,
  );
  return lines(rows.length > 0 && { text: heading, style: "yellow" }, [...new Set(rows)]);
}

/** The presumed files that are still to be settled, and how. */
export function wordUnsettled(presumed: readonly Presumed[], voice: Voice): Line[] {
  const { prefix } = voice;
  return lines(
    wordPresumed("Presumed to be the agent's, as they changed while its command ran:", presumed),
    presumed.length > 0 &&
      `${prefix}claim PATH confirms one, and ${prefix}disown PATH gives it to ${personFor(voice)}.`,
  );
}

/** The files of unknown ownership, and how to take one. */
export function wordUnclaimed(paths: readonly string[] | undefined, { prefix }: Voice): string[] {
  return listing(
    `Left out, as it is unknown who changed them (${prefix}claim PATH or --include PATH takes one):`,
    paths,
  );
}

/** Paths that were passed over, each with its reason. */
export function wordSkips(heading: string, skips: readonly Skip[] = []): string[] {
  return skips.length === 0
    ? []
    : [heading, ...skips.map(({ path, reason }) => `  ${showPath(path)}  ${reason}`)];
}
