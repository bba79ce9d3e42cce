import { commandName, runCommand, type TurnIo } from "@handrail/agent-core";
import type { Bot } from "../bot.js";
import type { Job } from "../state/format.js";
import type { Reply } from "../state/outbox.js";
import { describeError } from "../telegram/api.js";
import { buttonsFor } from "./buttons.js";
import { showDiff } from "./diff.js";
import { Progress } from "./progress.js";
import { MAX_INPUT, promptOf } from "./prompt.js";
import { answerOf, interruptionOf, summaryOf } from "./replies.js";
import type { Session } from "./session.js";
import { logReplies, turnButtons } from "./turns.js";

type Io = TurnIo & { signal: AbortSignal };

/** Runs a prompt or a command, and returns what to say about it. Never throws. */
export async function perform(job: Job, session: Session, bot: Bot, signal: AbortSignal): Promise<Reply[]> {
  const progress = new Progress(job.place, bot);
  const io: Io = {
    signal,
    onEvent: (event) => progress.note(event),
    approve: (request, askSignal) => bot.approvals.ask(job.place, request, askSignal),
  };
  try {
    signal.throwIfAborted();
    if (job.text.length > MAX_INPUT) throw new Error("That is over 200,000 characters, so it was not run.");
    return await (job.kind === "prompt" ? takeTurn : takeCommand)(job, session, bot, io);
  } catch (error) {
    return signal.aborted ? endNotice(job, bot) : [{ parts: [describeError(error)] }];
  } finally {
    progress.finish();
  }
}

async function takeTurn(job: Job, session: Session, bot: Bot, io: Io): Promise<Reply[]> {
  const prompt = bot.redact(await promptOf(job, bot.api, io.signal));
  // They go with the answer: the progress message drops old lines, and is not sent at all for a short turn.
  const notices: string[] = [];
  const onEvent: Io["onEvent"] = (event) =>
    event.type === "notice" ? notices.push(event.text) : io.onEvent?.(event);
  const appliesBefore = session.applies;
  const [result, turn] = await session.use(async (conversation) => {
    const ended = await conversation.send(prompt, { ...io, onEvent });
    return [ended, ended.changed.length > 0 ? await conversation.guard.currentTurn() : undefined] as const;
  });
  const replies = [answerOf(result, notices), ...(result.status === "aborted" ? endNotice(job, bot) : [])];
  if (result.changed.length === 0) return replies;
  // A run that was applied meanwhile split the turn in two, so these buttons are for all that is uncommitted.
  const isSplit = session.applies !== appliesBefore;
  bot.state.chat(job.place).summary = isSplit ? job.id : undefined;
  if (isSplit) return [...replies, summaryOf(result.changed, buttonsFor(job.id, "diff", "commit"))];
  return [
    ...replies,
    summaryOf(result.changed, turn ? turnButtons({ turn, state: "uncommitted" }, bot) : []),
  ];
}

async function takeCommand(job: Job, session: Session, bot: Bot, io: Io): Promise<Reply[]> {
  const name = commandName(job.text);
  // Not agent-core's /new, which needs the old conversation open: another process may have it.
  if (name === "clear" || name === "new") {
    await session.clear();
    return [{ parts: ["Started a new conversation. /sessions lists the earlier ones."] }];
  }
  if (name === "apply") session.applies++;
  const result = await session.use((conversation) =>
    runCommand(job.text, { agent: bot.agent, conversation, ...io }),
  );
  const { text, diff, turns = [], conversation } = result;
  if (conversation) session.switchTo(conversation);
  if (name !== "diff") bot.state.chat(job.place).summary = undefined;
  if (name === "log" && turns.length > 0) return logReplies(turns, bot);
  const parts = [text, diff ? await showDiff(diff, job.place, bot, io.signal) : ""];
  const [shown] = job.kind === "command" ? turns : [];
  return [{ parts, buttons: shown && turnButtons(shown, bot) }];
}

/** /stop has its own answer, so only the bot's end needs a word. */
function endNotice(job: Job, bot: Bot): Reply[] {
  return bot.lifetime.ending.aborted ? [interruptionOf(job, bot)] : [];
}
