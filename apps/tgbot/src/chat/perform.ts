import { runCommand, type TurnIo } from "@handrail/agent-core";
import type { Bot } from "../bot.js";
import type { Job } from "../state/format.js";
import type { Reply } from "../state/outbox.js";
import { describe } from "../telegram/api.js";
import { showDiff } from "./diff.js";
import { Progress } from "./progress.js";
import { MAX_INPUT, promptOf } from "./prompt.js";
import { answerOf, interruptionOf, summaryOf } from "./replies.js";
import type { Session } from "./session.js";

type Io = TurnIo & { signal: AbortSignal };

/** After these, the last turn's Commit and Undo buttons would act on something else. */
const OUTDATES_SUMMARY = /^\/(commit|undo|redo|apply|repair)\b/;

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
    return signal.aborted ? endNotice(job, bot) : [{ parts: [describe(error)] }];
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
  const result = await session.use((conversation) => conversation.send(prompt, { ...io, onEvent }));
  const replies = [answerOf(result, notices), ...(result.status === "aborted" ? endNotice(job, bot) : [])];
  if (result.changed.length === 0) return replies;
  bot.state.chat(job.place).summary = job.id;
  return [...replies, summaryOf(job, result.changed, { canUndo: session.applies === appliesBefore })];
}

async function takeCommand(job: Job, session: Session, bot: Bot, io: Io): Promise<Reply[]> {
  // Not agent-core's /new, which needs the old conversation open: another process may have it.
  if (/^\/(clear|new)\b/.test(job.text)) {
    await session.clear();
    return [{ parts: ["Started a new conversation. /sessions lists the earlier ones."] }];
  }
  if (/^\/apply\b/.test(job.text)) session.applies++;
  const { status, text, diff, conversation } = await session.use((conversation) =>
    runCommand(job.text, { agent: bot.agent, conversation, ...io }),
  );
  if (conversation) session.switchTo(conversation);
  const leftAsItWas = status === "error" && !job.text.startsWith("/repair");
  if (OUTDATES_SUMMARY.test(job.text) && !leftAsItWas) bot.state.chat(job.place).summary = undefined;
  return [{ parts: [text, diff ? await showDiff(diff, job.place, bot, io.signal) : ""] }];
}

/** /stop has its own answer, so only the bot's end needs a word. */
function endNotice(job: Job, bot: Bot): Reply[] {
  return bot.lifetime.ending.aborted ? [interruptionOf(job, bot)] : [];
}
