import { buffer } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type { RunInfo, StartResult } from "@handrail/bg-isolation";
import { describeRun, describeStart } from "../background/report.js";
import { count, oneLine, shorten } from "../wording.js";
import { takeFlags, takeOptions, takeWord } from "./arguments.js";
import { type Command, type CommandResult, failed, ok } from "./command.js";
import { settingsOf } from "./run-options.js";

const MOST_LISTED = 20;
const MOST_OF_A_LOG = 3500;

const CANCELLED = {
  cancelled: "is cancelled. What it had done is kept",
  requested: "was asked to stop, and has not confirmed it yet",
  "already-ended": "had ended already",
  "not-found": "does not exist",
};

export const bgCommand: Command = {
  name: "bg",
  usage: '[--isolation worktree|none] [--setup "COMMAND"] TASK',
  description: "Do a task in the background, where commands run without asking",
  async run(argument, { agent, conversation: { origin }, signal }) {
    const [options, task] = takeOptions(argument, "isolation", "setup");
    if (!task) return failed("Give a task: /bg TASK");
    return reportStart(await agent.fleet.start({ task, ...settingsOf(options), meta: { origin }, signal }));
  },
};

export const runsCommand: Command = {
  name: "runs",
  usage: "[cancel RUN | resume RUN]",
  description: "List the checkout's background runs, or cancel or resume one",
  async run(argument, { agent: { fleet }, signal }) {
    const [verb, run] = takeWord(argument);
    if (verb === "resume") return reportStart(await fleet.resume(await fleet.find(run), signal));
    if (verb === "cancel") {
      const runId = await fleet.find(run);
      return ok(`Run ${runId} ${CANCELLED[(await fleet.runs.cancel(runId)).status]}.`);
    }
    if (verb) return failed(`/runs takes "cancel RUN" or "resume RUN", not "${verb}".`);

    const runs = (await fleet.runs.list({ checkout: true })).filter(({ discarded }) => !discarded);
    return ok(
      runs.length === 0 && "There are no background runs.",
      runs.length > MOST_LISTED && `${runs.length - MOST_LISTED} older, and:`,
      ...runs.slice(-MOST_LISTED).map(lineOf),
    );
  },
};

export const logsCommand: Command = {
  name: "logs",
  usage: "RUN",
  description: "Show the end of a background run's log",
  async run(argument, { agent: { fleet }, signal }) {
    const runId = await fleet.find(argument);
    const run = (await fleet.runs.list({ checkout: true })).find((each) => each.runId === runId);
    const log = stripVTControlCharacters(
      (await buffer(fleet.runs.log(runId, { signal }))).toString(),
    ).trimEnd();
    if (log === "") return ok(`Run ${runId} has no log.`, run && describeRun(run));
    if (log.length <= MOST_OF_A_LOG) return ok(log);
    // It is cut at a line, so that no part of a key is left for redaction to miss.
    return ok(`(For all of it: handrail logs ${runId})`, log.slice(-MOST_OF_A_LOG).replace(/^.*\n?/, ""));
  },
};

export const discardCommand: Command = {
  name: "discard",
  usage: "RUN | --applied",
  description: "Delete a background run's work, or that of all applied runs",
  async run(argument, { agent: { fleet }, signal }) {
    const [flags, run] = takeFlags(argument, "applied");
    if (flags.has("applied")) {
      if (run) return failed("Give either a run or --applied.");
      const { discarded, kept } = await fleet.runs.discardApplied({ signal });
      return ok(
        `Discarded ${count(discarded.length, "applied run")}.`,
        ...kept.map(({ runId, reason }) => `Kept ${runId}. ${reason}`),
      );
    }
    const runId = await fleet.find(run);
    const result = await fleet.runs.discard(runId, { signal });
    return result.status === "refused" ? failed(result.reason) : ok(`Discarded run ${runId}.`);
  },
};

function reportStart(result: StartResult): CommandResult {
  return result.status === "started" ? ok(describeStart(result)) : failed(result.error);
}

function lineOf({ runId, status, task, canApply, applied }: RunInfo): string {
  const work = applied ? "applied" : canApply && "ready to /apply";
  return `${runId}  ${[status, work].filter(Boolean).join(", ")}  ${shorten(oneLine(task), 60)}`;
}
