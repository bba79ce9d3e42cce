import type { RunContext } from "@handrail/bg-isolation";
import type { Conversation } from "../conversation.js";
import type { Place } from "../place.js";
import { type RunMeta, sessionIdOf } from "./report.js";

const UNATTENDED =
  "You run in the background, and nobody can answer a question. Your last message is your report.";
const IN_WORKTREE =
  "Your workspace is a worktree of your own. What you change there is saved for you; you need not commit.";
const RESUMED = "You were interrupted. The workspace may hold part of your work: look before you go on.";

/** Does a background run's task in a conversation of its own, and returns the report. */
export async function runSubagent(
  { runId, task, cwd, checkoutRoot, isolation, resumed, signal }: RunContext<RunMeta>,
  parent: Place,
  open: (id: string, place: Place) => Promise<Conversation>,
): Promise<string> {
  const protectedRoots = [...parent.protectedRoots, ...(checkoutRoot === undefined ? [] : [checkoutRoot])];
  const conversation = await open(sessionIdOf(runId), { ...parent, workspace: cwd, protectedRoots });
  try {
    await conversation.tell(
      resumed ? RESUMED : isolation === "worktree" ? `${UNATTENDED} ${IN_WORKTREE}` : UNATTENDED,
    );
    // The person agreed to unattended commands when the run or its schedule was started.
    const turn = await conversation.send(task, { signal, approve: async () => ({ status: "approved" }) });
    signal.throwIfAborted();
    if (turn.status !== "done") throw new Error(turn.error);
    return turn.text;
  } finally {
    await conversation.close();
  }
}
