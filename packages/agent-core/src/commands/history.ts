import { blame, log, show, status } from "@handrail/review";
import type { Command } from "./command.js";
import { deskOf, resultOf } from "./desk.js";
import { onePath, readSelection, wholeNumber } from "./selection.js";

export const statusCommand: Command = {
  name: "status",
  usage: "",
  description: "List each dirty file with its owners, and what needs a decision",
  run: async (_argument, context) => resultOf(await status(await deskOf(context))),
};

export const logCommand: Command = {
  name: "log",
  usage: "[--all] [PATH…]",
  description: "List the agent's turns",
  async run(argument, context) {
    const selection = readSelection(argument, ["all"]);
    const answer = await log(await deskOf(context), selection);
    return { ...resultOf(answer), turns: answer.data.turns };
  },
};

export const showCommand: Command = {
  name: "show",
  usage: "TURN",
  description: "Show a turn's prompt, commands and changes",
  async run(argument, context) {
    const number = wholeNumber("/show", argument);
    const answer = await show(await deskOf(context), number);
    return { ...resultOf(answer), turns: [answer.data] };
  },
};

export const blameCommand: Command = {
  name: "blame",
  usage: "PATH",
  description: "Show who wrote each uncommitted line of a file",
  async run(argument, context) {
    const path = onePath(readSelection(argument, []), "/blame PATH");
    return resultOf(await blame(await deskOf(context), path));
  },
};
