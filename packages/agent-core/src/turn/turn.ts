import { noteMessage, resultMessage, UNFINISHED, userMessage } from "../history/messages.js";
import type { Session } from "../history/session.js";
import type { Answer, ToolCall } from "../model/ask.js";
import type { ToolExecutor } from "../tools/executor.js";
import type { Approver, ToolResult } from "../tools/tool.js";
import type { Context } from "./context.js";
import type { AgentEvent, TurnIo, TurnResult } from "./events.js";

const CUT_SHORT = {
  length:
    'The model\'s answer was cut off at its length limit. Say "continue", ask for less at once, or raise AI_MAX_OUTPUT_TOKENS.',
  "content-filter": "The provider's content filter stopped the model's answer. Put the request another way.",
};

/** Told only that its arguments are malformed, the model would send the same again. */
const CALL_CUT_OFF: ToolResult = {
  status: "error",
  summary: "cut off at the length limit",
  output: "This call was not run: your answer was cut off before its end. Do the work in smaller pieces.",
};

const OVERTAKEN: ToolResult = {
  status: "refused",
  summary: "not run: your message goes first",
  output:
    "This call was not run: the person wrote to you first. Read their message, then call again if it still fits.",
};

const REDACTED =
  "[Keys are shown as [redacted]. The real text holds the key: never write that word in its place.]";
const NOT_RUN = "This call was not run: the person stopped the turn.";

interface Turn extends Pick<TurnIo, "onOutput" | "forbids" | "takeMessages"> {
  prompt: string;
  session: Session;
  context: Context;
  executor: ToolExecutor;
  maxSteps: number;
  signal: AbortSignal;
  approve: Approver;
  emit: (event: AgentEvent) => void;
  redact: (text: string) => string;
  /** Filled in as the turn goes, so that it is known however the turn ends. */
  progress: { text: string; changed: Set<string> };
}

/** Asks the model and runs its calls until it has none. Each call is stored before it runs, each result as it comes. */
export async function runSteps(turn: Turn): Promise<Extract<TurnResult["status"], "done" | "step-limit">> {
  for (let step = 0; step < turn.maxSteps; step++) {
    const { message, calls, cutShortBy } = await nextAnswer(turn);
    if (message) await turn.session.append(message);
    if (calls.length === 0 && cutShortBy) throw new Error(CUT_SHORT[cutShortBy]);
    if (calls.length === 0) return "done";
    await runCalls(calls, turn, cutShortBy !== undefined);
    turn.signal.throwIfAborted();
  }
  return "step-limit";
}

async function nextAnswer({ prompt, session, context, signal, emit, progress }: Turn): Promise<Answer> {
  progress.text = "";
  try {
    const answer = await context.nextAnswer(prompt, (text) => {
      progress.text += text;
      emit({ type: "text", text });
    });
    // A request that was tried again may have streamed a broken half first.
    progress.text = answer.text;
    return answer;
  } catch (error) {
    // The person has read this much, and their next prompt may speak of it.
    if (signal.aborted && progress.text.trim())
      await session.append({ role: "assistant", content: progress.text }, noteMessage(UNFINISHED));
    throw error;
  }
}

/** Once the person has written, no further call runs: the model made them without knowing of it. */
async function runCalls(calls: ToolCall[], turn: Turn, cutShort: boolean): Promise<void> {
  const written: string[] = [];
  const listen = async (): Promise<void> => {
    if (!turn.signal.aborted) written.push(...((await turn.takeMessages?.()) ?? []));
  };
  let objected = false;
  // Words in place of a yes, such as "wait, don't commit", may be about the later calls too.
  const approve: Approver = async (request, signal) => {
    const approval = await turn.approve(request, signal);
    if (turn.takeMessages && approval.status === "denied" && approval.reason) objected = true;
    return approval;
  };
  for (const call of calls) {
    await listen();
    const isCutOff = cutShort && typeof call.input === "string";
    const overtaken = objected || written.length > 0 ? OVERTAKEN : undefined;
    await runCall(call, { ...turn, approve }, isCutOff ? CALL_CUT_OFF : overtaken);
  }
  await listen();
  await turn.session.append(...written.map(userMessage));
}

/** With `instead`, the call gets that result and does not run. */
async function runCall(
  call: ToolCall,
  { session, executor, signal, approve, onOutput, forbids, emit, redact, progress }: Turn,
  instead: ToolResult | undefined,
): Promise<void> {
  const ids = { toolCallId: call.id, toolName: call.name };
  if (signal.aborted) return session.append(resultMessage(ids, "error-text", NOT_RUN));

  const shown = { id: call.id, tool: call.name, description: redact(executor.describe(call)) };
  emit({ type: "tool-start", ...shown });
  const onNotice = (text: string): void => emit({ type: "notice", text: redact(text) });
  const result =
    instead ??
    redacted(await executor.execute(call, { signal, approve, onOutput, forbids, onNotice }), redact);
  for (const path of result.changed ?? []) progress.changed.add(path);
  await session.append(resultMessage(ids, result.status === "ok" ? "text" : "error-text", result.output));
  emit({ type: "tool-end", ...shown, result });
}

/** A command can print a key that it found in a file. */
function redacted(result: ToolResult, redact: Turn["redact"]): ToolResult {
  const { output, summary, diff } = result;
  const hidden = redact(output);
  return {
    ...result,
    output: hidden === output ? output : `${hidden}\n${REDACTED}`,
    summary: redact(summary),
    diff: diff && redact(diff),
  };
}
