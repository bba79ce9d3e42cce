import type { AssignResult } from "@handrail/commit-guard";
import type { Answer, Desk } from "../desk.js";
import { sayingWhatToType } from "../not-selected.js";
import { lines, listing } from "../wording/lines.js";

const WORDS = {
  claim: {
    to: "agent",
    done: "Now the agent's, to commit or undo:",
    nothing: "There is nothing to claim there.",
  },
  disown: {
    to: "person",
    done: "No longer the agent's, so commit and undo leave them alone:",
    nothing: "The agent has no uncommitted changes there.",
  },
} as const;

/** Corrects who owns the uncommitted changes of some files. A model can never claim the person's own lines. */
export async function assign(
  desk: Desk,
  verb: keyof typeof WORDS,
  paths: readonly string[],
): Promise<Answer<AssignResult>> {
  const { to, done, nothing } = WORDS[verb];
  const options = { ...desk.call, doubtfulOnly: desk.by === "model" };
  const result = await sayingWhatToType(verb, desk, () => desk.guard.assign({ paths }, to, options));
  return { data: result, lines: lines(result.status === "assigned" ? listing(done, result.paths) : nothing) };
}
