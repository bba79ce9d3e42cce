import { redo, undo } from "@handrail/review";
import { pathList } from "../wording.js";
import { type Command, type CommandContext, type CommandResult, failed } from "./command.js";
import { deskOf, resultOf } from "./desk.js";
import { readSelection } from "./selection.js";

export const undoCommand: Command = {
  name: "undo",
  usage: "[--turn N | --to N] [--all] [--skip-conflicts] [--include PATH] [--exclude PATH] [PATH…]",
  description: "Take back the agent's last turn, or another, and keep what you wrote since",
  async run(argument, context) {
    const request = readSelection(argument, ["turn", "to", "all", "skip-conflicts", "include", "exclude"]);
    const which = argument === "" ? "your last changes" : "some of your changes";
    return report(await undo(await deskOf(context), request), `/undo, the person undid ${which}`, context);
  },
};

export const redoCommand: Command = {
  name: "redo",
  usage: "[--turn N] [--all] [--skip-conflicts]",
  description: "Bring back what /undo took",
  async run(argument, context) {
    const { paths, ...request } = readSelection(argument, ["turn", "all", "skip-conflicts"]);
    if (paths) return failed("/redo takes no path. /restore PATH brings back one file.");
    return report(
      await redo(await deskOf(context), request),
      "/redo, the person brought back your changes",
      context,
    );
  },
};

async function report(
  answer: Awaited<ReturnType<typeof undo>>,
  deed: string,
  { conversation }: CommandContext,
): Promise<CommandResult> {
  if (answer.data.status === "done")
    await conversation.tell(
      `With ${deed} to ${pathList(answer.data.paths)}. Read them again before you edit them.`,
    );
  return resultOf(answer);
}
