import type { StartOptions, StartResult } from "@handrail/bg-isolation";
import { describeApply, describeStart } from "../background/report.js";
import { oneLine, shorten } from "../wording.js";
import { takeOptions, takeWord } from "./arguments.js";
import { type Command, type CommandResult, failed, ok } from "./command.js";

const MOST_LISTED = 20;

const CANCELLED = {
  cancelled: "is cancelled. What it had done is kept",
  requested: "was asked to stop, and has not confirmed it yet",
  "already-ended": "had ended already",
  "not-found": "does not exist",
};

export const bgCommand: Command = {
  name: "bg",
  usage: "[--isolation worktree|none] TASK",
  description: "Do a task in the background, where commands run without asking",
  async run(argument, { agent, conversation: { origin }, signal }) {
    const [{ isolation }, task] = takeOptions(argument, "isolation");
    if (!task) return failed("Give a task: /bg TASK");
    return reportStart(
      await agent.fleet.start({ task, isolation: isolationOf(isolation), meta: { origin }, signal }),
    );
  },
};

export const runsCommand: Command = {
  name: "runs",
  usage: "[cancel RUN | resume RUN]",
  description: "List the background runs, or cancel or resume one",
  async run(argument, { agent: { fleet }, signal }) {
    const [verb, run] = takeWord(argument);
    if (verb === "resume") return reportStart(await fleet.resume(await fleet.find(run), signal));
    if (verb === "cancel") {
      const runId = await fleet.find(run);
      return ok(`Run ${runId} ${CANCELLED[(await fleet.runs.cancel(runId)).status]}.`);
    }
    if (verb) return failed(`/runs takes "cancel RUN" or "resume RUN", not "${verb}".`);

    const runs = (await fleet.runs.list())
      .filter(({ discarded }) => !discarded)
      .sort((a, b) => a.createdAt - b.createdAt);
    const lines = runs.slice(-MOST_LISTED).map(({ runId, status, task, canApply, applied }) => {
      const work = applied
        ? ", applied"
        : canApply && status !== "running" && status !== "queued"
          ? ", ready to /apply"
          : "";
      return `${runId}  ${status}${work}  ${shorten(oneLine(task), 60)}`;
    });
    return ok(
      runs.length === 0 && "There are no background runs.",
      runs.length > MOST_LISTED && `${runs.length - MOST_LISTED} older, and:`,
      ...lines,
    );
  },
};

export const applyCommand: Command = {
  name: "apply",
  usage: "RUN",
  description: "Merge a background run's work into your files",
  async run(argument, { agent: { fleet }, conversation, signal }) {
    const runId = await fleet.find(argument);
    await conversation.guard.checkpoint();
    const result = await conversation.executor.step(() => fleet.runs.apply(runId, { signal }), { signal });
    const { ok: succeeded, text } = describeApply(result);
    if (result.status !== "applied") return succeeded ? ok(text) : failed(text);
    await conversation.tell(`The person applied background run ${runId}. ${text}`);
    return ok(text, "/commit and /undo now cover it.");
  },
};

export const discardCommand: Command = {
  name: "discard",
  usage: "RUN",
  description: "Delete a background run's work",
  async run(argument, { agent: { fleet }, signal }) {
    const runId = await fleet.find(argument);
    const result = await fleet.runs.discard(runId, { signal });
    return result.status === "refused" ? failed(result.reason) : ok(`Discarded run ${runId}.`);
  },
};

export function isolationOf(values: string[]): StartOptions["isolation"] {
  const value = values.at(-1) ?? "auto";
  if (value === "auto" || value === "worktree" || value === "none") return value;
  throw new Error(`--isolation takes auto, worktree or none, not "${value}".`);
}

function reportStart(result: StartResult): CommandResult {
  return result.status === "started" ? ok(describeStart(result)) : failed(result.error);
}
