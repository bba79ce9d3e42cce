import { messageOf } from "@handrail/basics";
import type { ToolGuard } from "@handrail/tool-guard";
import { endsMidTurn, noteMessage, UNFINISHED, userMessage } from "../history/messages.js";
import type { Session } from "../history/session.js";
import { buildSystemPrompt } from "../history/system-prompt.js";
import { oneLine, shorten } from "../wording.js";

/** Where a turn takes place. */
export interface TurnSetting {
  workspace: string;
  session: Session;
  redact: (text: string) => string;
  /** Runs before each prompt is stored, and passes on what the model has yet to hear. */
  beforeTurn: (tell: (text: string) => Promise<void>) => Promise<void>;
}

/** Stores a prompt after all that the model must know first, and starts the turn that /undo and /log know. */
export async function beginTurn(
  prompt: string,
  { workspace, session, redact, beforeTurn }: TurnSetting,
  { policy, assistant }: { policy: ToolGuard; assistant: string },
  warn: (text: string) => void,
): Promise<void> {
  const tell = (text: string): Promise<void> => session.append(noteMessage(text));
  if (prompt.trim() === "") throw new Error("The prompt is empty.");

  await session.keep();
  if (session.meta.system === undefined) {
    const system = await buildSystemPrompt(workspace, warn);
    await session.update({ system, workspace, title: shorten(oneLine(redact(prompt)), 60) });
  }
  await session.answerInterruptedCalls();
  if (endsMidTurn(session.messages)) await tell(UNFINISHED);
  if (session.meta.workspace !== workspace) {
    await tell(`Your workspace is now ${workspace}.`);
    await session.update({ workspace });
  }
  await beforeTurn(tell).catch((error) =>
    warn(`The model was not told of finished runs: ${messageOf(error)}`),
  );
  await session.append(userMessage(prompt));
  await policy
    .startTurn(redact(prompt), { assistant })
    .catch((error) => warn(`/undo cannot tell this turn from the last: ${messageOf(error)}`));
}
