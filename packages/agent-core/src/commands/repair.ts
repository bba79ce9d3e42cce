import { repair } from "../repair.js";
import { findTestCommand } from "../tools/commands/test-command.js";
import { takeOptions, unquoted } from "./arguments.js";
import { type Command, failed, ok } from "./command.js";

export const repairCommand: Command = {
  name: "repair",
  usage: "[--attempts N] [--protect GLOB] [GATE]",
  description: "Repair until a command passes; by default, the project's tests",
  async run(argument, { conversation, signal, onEvent, approve }) {
    const [options, rest] = takeOptions(argument, "gate", "attempts", "protect");
    const gate = options.gate.at(-1) ?? (unquoted(rest) || (await findTestCommand(conversation.workspace)));
    if (!gate) return failed("No test command was found here. Name the gate: /repair COMMAND");
    const attempts = options.attempts.at(-1);
    if (attempts !== undefined && !/^[1-9]\d*$/.test(attempts))
      return failed(`--attempts takes a whole number above 0, not "${attempts}".`);

    const maxAttempts = attempts === undefined ? undefined : Number(attempts);
    const { passed, text } = await repair(conversation, {
      gate,
      maxAttempts,
      protect: options.protect,
      signal,
      onEvent,
      approve,
    });
    return passed ? ok(text) : failed(text);
  },
};
