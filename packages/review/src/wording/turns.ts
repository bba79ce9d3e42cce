import type { RecordSummary, Turn } from "@handrail/commit-guard";
import { columns, type Line, lines, type Style } from "./lines.js";
import { oneLine, pathList, shorten, shortId, showPath, showTime } from "./text.js";

const MOST_FILES = 8;
const MOST_AGENTS = 5;

const STATES: Record<Turn["state"], { words: string; style: Style }> = {
  uncommitted: { words: "uncommitted", style: "green" },
  "partly-committed": { words: "partly committed", style: "green" },
  "partly-undone": { words: "partly undone", style: "green" },
  committed: { words: "committed", style: "cyan" },
  undone: { words: "undone", style: "dim" },
  gone: { words: "overwritten or discarded", style: "dim" },
  unclaimed: { words: "unclaimed", style: "yellow" },
};

/** The first line about a turn: its number, time, agent and state. */
export function turnHeading({ turn, at, id, state, assistant }: Turn): Line {
  const { words, style } = STATES[state];
  return {
    text: `Turn ${turn}  ${showTime(at)}  ${oneLine(`${assistant ?? ""} ${shortId(id)}`)}  ${words}`,
    style,
  };
}

/** A turn as `log` lists it. */
export function wordTurn(turn: Turn): Line[] {
  return lines(turnHeading(turn), turn.label ? `  ${oneLine(turn.label)}` : undefined, {
    text: `  ${pathList(turn.paths.map(showPath), MOST_FILES)}`,
    style: "dim",
  });
}

/** Agents to choose among, each with a time and a prompt to know it by. */
export function wordAgents(records: readonly RecordSummary[]): string[] {
  const rows = records
    .slice(0, MOST_AGENTS)
    .map(({ id, lastActivity, assistant = "", label = "" }) => [
      `  ${oneLine(shortId(id))}`,
      lastActivity > 0 ? showTime(lastActivity) : "",
      oneLine(assistant),
      shorten(oneLine(label), 60),
    ]);
  return [
    ...columns(rows),
    ...(records.length > MOST_AGENTS ? [`  and ${records.length - MOST_AGENTS} older`] : []),
  ];
}
