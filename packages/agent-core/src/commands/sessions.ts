import { hasCode } from "@handrail/basics";
import { takeOptions } from "./arguments.js";
import { type Command, type CommandContext, type CommandResult, failed, ok } from "./command.js";

const MOST_LISTED = 20;

export const newCommand: Command = {
  name: "new",
  usage: "",
  description: "Start a new conversation",
  run: (_argument, context) => switchTo(undefined, context),
};

export const sessionsCommand: Command = {
  name: "sessions",
  usage: "",
  description: "List the stored conversations",
  async run(_argument, { agent, conversation }) {
    const sessions = await agent.sessions();
    if (sessions.length === 0) return ok("No conversation is stored yet.");
    const lines = sessions.slice(0, MOST_LISTED).map(({ id, title, updatedAt }) => {
      const when = updatedAt.toLocaleString("sv-SE", { dateStyle: "short", timeStyle: "short" });
      return `${id}  ${when}  ${title}${id === conversation.id ? "  (this one)" : ""}`;
    });
    return ok(...lines, sessions.length > MOST_LISTED && `and ${sessions.length - MOST_LISTED} older`);
  },
};

export const resumeCommand: Command = {
  name: "resume",
  usage: "[--fork] ID",
  description: "Go on with a stored conversation, or with a copy of it",
  async run(argument, context) {
    const [{ fork }, rest] = takeOptions(argument, "fork");
    const wanted = fork[0] ?? rest;
    if (!wanted) return failed("Name a conversation: /resume ID. /sessions lists them.");
    const id = await context.agent.findSession(wanted);
    if (fork.length > 0) return switchTo(await context.agent.fork(id), context);
    if (id === context.conversation.id) return ok(`This is conversation ${id} already.`);
    return switchTo(id, context).catch((error: unknown) => {
      if (!hasCode(error, "SESSION_BUSY")) throw error;
      return failed(
        `Conversation ${id} is open elsewhere. Close it there, or go on with a copy: /resume --fork ${id}`,
      );
    });
  },
};

export const modelCommand: Command = {
  name: "model",
  usage: "[NAME]",
  description: "Show the model, or switch this conversation to another",
  async run(name, { agent, conversation }) {
    if (name) await agent.switchModel(conversation, name);
    return ok(`The model is ${name ? "now " : ""}${conversation.modelName}.`);
  },
};

export const compactCommand: Command = {
  name: "compact",
  usage: "",
  description: "Replace the model's view of the history with a summary",
  async run(_argument, context) {
    return ok((await context.conversation.compact(context)) ? "Compacted." : "There is nothing to compact.");
  },
};

async function switchTo(
  id: string | undefined,
  { agent, conversation: old }: CommandContext,
): Promise<CommandResult> {
  const conversation = await agent.open({ id, origin: old.origin });
  await old.close();
  const wasStored = (await agent.sessions()).some((session) => session.id === old.id);
  return {
    ...ok(
      `${id === undefined ? "Started" : "Resumed"} conversation ${conversation.id}.`,
      wasStored && `/resume ${old.id} goes back.`,
    ),
    conversation,
  };
}
