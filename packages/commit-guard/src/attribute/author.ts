/** An agent in a turn. */
export interface Claim {
  agent: string;
  turn: number;
}

/** Who made one change of a file. "nobody": it came with a commit. */
export interface Author {
  kind: "person" | "agent" | "unclaimed" | "nobody";
  /** Whose it is: several where steps nest. For an unclaimed change, whose steps were open. */
  claims: Claim[];
  /** The entry that reported it. */
  seq: number;
  at: number;
  isPresumed?: boolean;
  isUncertain?: boolean;
  command?: string;
  /** The entry of the undo or redo that made it. */
  undo?: number;
}

/** The author of whatever has no other. */
export const PERSON: Author = { kind: "person", claims: [], seq: 0, at: 0 };

/** Equal for the changes of one agent, of the person, or of unknown hands. */
export function partyOf({ kind, claims }: Author): string {
  return kind === "agent" ? `agent ${claims[0]?.agent}` : kind === "unclaimed" ? kind : "person";
}

/** Whether two changes are the person's, or one agent's in one turn. */
export function isSameHand(a: Author, b: Author): boolean {
  return partyOf(a) === partyOf(b) && a.claims[0]?.turn === b.claims[0]?.turn;
}

/** Whether an agent, or somebody during its step, is the author. */
export function isStep({ kind }: Author): boolean {
  return kind === "agent" || kind === "unclaimed";
}

/** The turns that these authors stand for, each once, in order. */
export function turnsClaimed(authors: Author[]): number[] {
  return [...new Set(authors.flatMap(({ claims }) => claims.map(({ turn }) => turn)))].sort((a, b) => a - b);
}

/** The author of what the undo or redo at the entry `seq` does in one turn. */
export function undoer(claim: Claim, { seq, at }: { seq: number; at: number }): Author {
  return { kind: "agent", claims: [claim], seq, at, undo: seq };
}
