import type { Selection, Turn, TurnPatch } from "@handrail/commit-guard";
import type { Answer, Desk } from "../desk.js";
import { sayingWhatToType } from "../not-selected.js";
import { lines } from "../wording/lines.js";
import { oneLine } from "../wording/text.js";
import { turnHeading, wordTurn } from "../wording/turns.js";

/** The turns that changed something, the latest first. */
export async function log(
  desk: Desk,
  { all, paths }: Pick<Selection, "all" | "paths">,
): Promise<Answer<{ turns: Turn[] }>> {
  const turns = await desk.guard.history({ ...desk.call, all, paths });
  const none = `No turn ${all ? "" : "of this agent's "}has changed ${paths ? "that" : "a file"}.`;
  const hint = all ? "" : ` ${desk.prefix}log --all looks at every agent's.`;
  return { data: { turns }, lines: turns.length > 0 ? turns.flatMap(wordTurn) : lines(none + hint) };
}

/** One turn: its whole prompt, its commands, and what it did at the time. */
export async function show(desk: Desk, number: number): Promise<Answer<TurnPatch>> {
  const turn = await sayingWhatToType("show", desk, () => desk.guard.show(number, desk.call));
  const prompt = turn.label?.trim().split(/\r?\n/) ?? [];
  return {
    data: turn,
    lines: lines(
      turnHeading(turn),
      prompt.map((line) => `  ${line}`),
      turn.commands
        .filter((command) => command !== turn.label)
        .map((command) => ({ text: `  $ ${oneLine(command)}`, style: "dim" })),
    ),
    patch: turn.patch,
  };
}
