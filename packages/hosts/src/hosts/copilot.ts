import { homedir } from "node:os";
import { join } from "node:path";
import { patchTool } from "../events/patch.js";
import { object, type Payload, text } from "../events/payload.js";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool, type ToolReader } from "../events/tools.js";
import { CLAUDE_EVENTS } from "./claude.js";
import { commonReply, type Host, matcherGroups } from "./host.js";

/** With OpenAI's models, the edit tool takes a patch. */
const editTool: ToolReader = (input, ...rest) =>
  ("path" in input ? fileTool("path", ["old_str", "new_str"]) : patchTool("input"))(input, ...rest);

// To hooks under Claude Code's event names, it also gives Claude Code's tool names.
const VOCABULARY: Vocabulary = {
  events: { ...CLAUDE_EVENTS, Notification: "asked" },
  tools: { Bash: shellTool(), PowerShell: shellTool(), Write: fileTool("path"), Edit: editTool },
};

/** GitHub Copilot CLI. It denies the tool when a hook exits with anything but 0. */
export const copilot: Host = {
  name: "copilot",
  title: "Copilot CLI",
  settings: {
    projectFile: ".github/hooks/handrail.json",
    home: (env) => env.COPILOT_HOME || join(homedir(), ".copilot"),
    userFile: "hooks/handrail.json",
    hooks: { ...matcherGroups(VOCABULARY), required: { version: 1 } },
    onFailure: "|| true",
    nextStep: "Start Copilot CLI again. It runs no hooks of a project while its folder is untrusted.",
  },
  shell: { marker: "COPILOT_CLI", session: "COPILOT_AGENT_SESSION_ID" },
  read: (payload) => readEvent(withCommonFields(payload), VOCABULARY),
  reply: ({ refusal, context }, payload) =>
    context === undefined ? commonReply({ refusal }, payload) : { additionalContext: context },
};

function withCommonFields(payload: Payload): Payload {
  const { tool_input: input } = payload;
  return {
    ...payload,
    session_id: payload.parent_agent_id ?? payload.session_id ?? payload.sessionId,
    tool_input: text(input) ? { input } : object(input),
  };
}
