import { resolve } from "node:path";
import { exists } from "@handrail/basics";
import { diff, lines, otherAgents, wordAgents } from "@handrail/review";
import { count, pathList } from "../wording.js";
import { type Command, type CommandContext, type CommandResult, failed, ok } from "./command.js";
import { deskOf, resultOf } from "./desk.js";
import { readSelection } from "./selection.js";

export const diffCommand: Command = {
  name: "diff",
  usage: "[--turn N] [--all] [--stat] [PATH…], or RUN",
  description: "Show what /commit would hold, or a background run's change",
  async run(argument, context) {
    const { stat, ...selection } = readSelection(argument, ["turn", "all", "stat"]);
    if (selection.paths?.[0] === argument && !(await isKnownPath(argument, context)))
      return diffOfRun(argument, context);
    const desk = await deskOf(context);
    const answer = await diff(desk, selection);
    const { paths } = answer.data;
    const others = selection.all || selection.turns ? [] : await otherAgents(desk);
    const summary =
      paths.length > 0 && `The agent changed ${count(paths.length, "file")}: ${pathList(paths)}`;
    return resultOf({
      data: answer.data,
      patch: stat ? undefined : answer.patch,
      lines: lines(
        stat ? answer.stat : summary,
        answer.lines,
        others.length > 0 && [
          "Other agents have uncommitted work, which --all takes too:",
          ...wordAgents(others),
        ],
      ),
    });
  },
};

/** A file that the agent deleted is in the log alone. */
async function isKnownPath(
  word: string,
  { conversation: { guard, workspace }, signal }: CommandContext,
): Promise<boolean> {
  if (await exists(resolve(workspace, word))) return true;
  return (
    (await guard.inRepository()) && (await guard.history({ all: true, paths: [word], signal })).length > 0
  );
}

async function diffOfRun(run: string, { agent: { fleet }, signal }: CommandContext): Promise<CommandResult> {
  const runId = await fleet.find(run);
  const result = await fleet.runs.diff(runId, { signal });
  if (result.status === "refused") return failed(result.reason);
  if (result.status === "nothing") return ok(`Run ${runId} has no change to show.`);
  return { ...ok(`Run ${runId} changed ${pathList(result.paths)}`), diff: result.patch };
}
