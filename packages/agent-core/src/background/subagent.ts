import type { RunContext } from "@handrail/bg-isolation";
import type { Conversation } from "../conversation.js";
import type { Place } from "../place.js";
import { pathList } from "../wording.js";
import { type RunMeta, sessionIdOf } from "./report.js";
import { transcribe } from "./transcript.js";

const UNATTENDED =
  "You run in the background, and nobody can answer a question. Your last message is your report.";
const IN_WORKTREE =
  "Your workspace is a worktree of your own. What you change there is saved for you; you need not commit.";
const RESUMED = "You were interrupted. The workspace may hold part of your work: look before you go on.";

/** Does a background run's task in a conversation of its own, and returns the report. */
export async function runSubagent(
  run: RunContext<RunMeta>,
  parent: Place,
  open: (id: string, place: Place) => Promise<Conversation>,
): Promise<string> {
  const { runId, task, cwd, checkoutRoot, signal } = run;
  const protectedRoots = [...parent.protectedRoots, ...(checkoutRoot === undefined ? [] : [checkoutRoot])];
  const conversation = await open(sessionIdOf(runId), { ...parent, workspace: cwd, protectedRoots });
  const { onEvent, end } = transcribe(run.log, conversation.redact);
  try {
    await conversation.tell(briefing(run));
    // The person agreed to unattended commands when the run or its schedule was started.
    const turn = await conversation.send(task, {
      signal,
      onEvent,
      approve: async () => ({ status: "approved" }),
    });
    signal.throwIfAborted();
    if (turn.status !== "done") throw new Error(turn.error);
    return turn.text;
  } finally {
    end();
    await conversation.close();
  }
}

function briefing({
  isolation,
  resumed,
  baseCommit,
  unseen = [],
  lacking = [],
}: RunContext<RunMeta>): string {
  return [
    resumed ? RESUMED : UNATTENDED,
    !resumed && isolation === "worktree" && IN_WORKTREE,
    baseCommit && `The worktree was made from commit ${baseCommit} and the person's uncommitted edits.`,
    unseen.length > 0 && `It does not have these as the person has them: ${pathList(unseen)}.`,
    lacking.length > 0 && `It lacks these ignored files of the person's checkout: ${pathList(lacking)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
