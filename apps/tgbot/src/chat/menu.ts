import { COMMANDS } from "@handrail/agent-core";

const OWN_COMMANDS = [
  { name: "stop", usage: "", description: "Stop what is running here" },
  { name: "status", usage: "", description: "Show what is running and waiting, and who changed which file" },
  { name: "clear", usage: "", description: "Start a new conversation" },
];

const ALL_COMMANDS = [
  ...OWN_COMMANDS,
  ...COMMANDS.filter(({ name }) => !OWN_COMMANDS.some((own) => own.name === name)),
];

/** The commands, as Telegram's menu takes them. */
export const MENU = ALL_COMMANDS.map(({ name, description }) => ({ command: name, description }));

/** The answer to /help and /start. */
export const HELP = [
  "Write what you want done, or send a text file with it as the caption.",
  ALL_COMMANDS.map(({ name, usage, description }) => `/${name}${usage && ` ${usage}`}: ${description}`).join(
    "\n",
  ),
];
