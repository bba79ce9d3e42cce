import { describeCommand } from "../tools/commands/background-commands.js";
import { type Command, failed, ok } from "./command.js";

const MOST_SHOWN = 64 * 1024;

export const psCommand: Command = {
  name: "ps",
  usage: "[N | stop N]",
  description: "List the commands that run in the background, show one's output, or stop it",
  async run(argument, { agent: { background }, conversation }) {
    if (argument === "")
      return ok(background.list().map(describeCommand).join("\n") || "No command runs in the background.");
    const [, stop, id] = /^(stop\s+)?(\d+)$/.exec(argument) ?? [];
    if (id === undefined)
      return failed("Give a command's number: /ps N shows its output, and /ps stop N ends it.");
    const command = background.find(Number(id));
    if (!stop) return ok(command.output.read({ most: MOST_SHOWN }).trimEnd(), describeCommand(command));
    if (command.outcome === undefined) {
      await command.stop();
      await conversation.tell(`The person stopped background command ${id}.`);
    }
    return ok(describeCommand(command));
  },
};
