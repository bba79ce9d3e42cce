import { assign, listVersions, restore } from "@handrail/review";
import { pathList } from "../wording.js";
import { type Command, failed } from "./command.js";
import { deskOf, resultOf } from "./desk.js";
import { onePath, readSelection } from "./selection.js";

export const claimCommand = assigning("claim", "Say that these files' changes are the agent's", "yours");
export const disownCommand = assigning("disown", "Say that these files' changes are yours", "their own");

export const restoreCommand: Command = {
  name: "restore",
  usage: "PATH [--list | --version N]",
  description: "List a file's earlier versions, or bring one back",
  async run(argument, context) {
    const typed = readSelection(argument, ["list", "version"]);
    const path = onePath(typed, "/restore PATH");
    if (typed.list && typed.version) return failed("Give --list or --version, not both.");
    const desk = await deskOf(context);
    if (typed.list) return resultOf(await listVersions(desk, path));
    const answer = await restore(desk, path, typed.version);
    if (answer.data.status === "restored")
      await context.conversation.tell(
        `The person restored an earlier version of ${path}. Read it again before you edit it.`,
      );
    return resultOf(answer);
  },
};

function assigning(name: "claim" | "disown", description: string, whose: string): Command {
  return {
    name,
    usage: "PATH…",
    description,
    async run(argument, context) {
      const { paths } = readSelection(argument, []);
      if (!paths) return failed(`Name the files: /${name} PATH…`);
      const answer = await assign(await deskOf(context), name, paths);
      if (answer.data.status === "assigned")
        await context.conversation.tell(
          `The person said that the changes to ${pathList(answer.data.paths)} are ${whose}.`,
        );
      return resultOf(answer);
    },
  };
}
