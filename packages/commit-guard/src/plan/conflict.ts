import type { Clash } from "../attribute/clash.js";
import { OPAQUE } from "../attribute/weave/content.js";
import type { Weave } from "../attribute/weave/weave.js";
import type { Conflict } from "../results.js";

const MAX_QUOTED_CHARACTERS = 4000;

/** Why each kind of conflict is one. `other` is who stands on the other side. */
const REASONS: Record<Conflict["kind"], (other: string) => string> = {
  lines: (other) => `The agent and ${other} changed the same lines.`,
  staged: () => "The person has staged other text in the place of the agent's lines.",
  "uncommitted-file": (other) =>
    `The file was made by ${other} and never committed, so the agent's lines have no file to go into.`,
  file: (other) =>
    `The agent and ${other} both changed the file, and one of them deleted, made or replaced it as a whole.`,
  copy: () =>
    "It holds uncommitted or ignored text of the person's, which the agent moved, copied or stopped ignoring.",
  "in-the-way": () => "Another file or folder has its place.",
};

/** A clash as the caller gets it. */
export function conflictOf(
  path: string,
  { kind, lines, ours, theirs, other }: Clash,
  weave?: Weave,
): Conflict {
  const turn = other?.kind === "agent" ? other.claims[0]?.turn : undefined;
  const who = turn ? `turn ${turn}` : other?.kind === "unclaimed" ? "an unclaimed change" : "the person";
  const all = weave?.lines ?? [];
  const above = all
    .slice(0, Math.max(0, all.indexOf(lines?.[0] as never)))
    .filter(({ state }) => state.onDisk).length;
  const last = all.filter(({ state }) => state.onDisk).length;
  const line = Math.max(1, Math.min(above + 1, last));
  return {
    path,
    line,
    kind,
    reason: REASONS[kind](who),
    agent: quote(ours),
    person: quote(theirs),
    ...(turn && { turn }),
  };
}

/** A conflict of a whole file. */
export function wholeConflict(path: string, kind: Conflict["kind"]): Conflict {
  return conflictOf(path, { kind, ours: [], theirs: [] });
}

function quote(texts: string[]): string {
  const text = texts.filter((each) => !each.startsWith(OPAQUE)).join("");
  return Buffer.from(text, "latin1").toString().slice(0, MAX_QUOTED_CHARACTERS);
}
