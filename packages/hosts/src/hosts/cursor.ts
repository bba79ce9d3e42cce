import { homedir } from "node:os";
import { join } from "node:path";
import { list, object, type Payload, text } from "../events/payload.js";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool } from "../events/tools.js";
import { HOOK_TIMEOUT_SECONDS, type Host } from "./host.js";

const VOCABULARY: Vocabulary = {
  events: {
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    beforeShellExecution: "before",
    afterShellExecution: "after",
    preToolUse: "before",
    postToolUse: "after",
    postToolUseFailure: "after",
    stop: "stop",
  },
  tools: {
    Shell: shellTool("working_directory"),
    Write: fileTool("file_path"),
    Delete: fileTool("file_path"),
  },
};

/** Cursor. */
export const cursor: Host = {
  name: "cursor",
  title: "Cursor",
  settings: {
    projectFile: ".cursor/hooks.json",
    home: () => join(homedir(), ".cursor"),
    userFile: "hooks.json",
    hooks: {
      required: { version: 1 },
      events: Object.fromEntries(Object.keys(VOCABULARY.events).map((name) => [name, {}])),
      entry: (command) => ({ command, timeout: HOOK_TIMEOUT_SECONDS }),
    },
    nextStep: "Restart Cursor, then check that it still asks before the commands that it asked about before.",
  },
  shell: { marker: "CURSOR_AGENT" },
  read: (payload) => readEvent(withCommonFields(payload), VOCABULARY),
  reply({ refusal, context }, payload) {
    if (refusal !== undefined) return { permission: "deny", user_message: refusal, agent_message: refusal };
    // A payload that could not be read may have been a request for permission, where an empty reply can block.
    if (/^(beforeShellExecution|preToolUse|)$/.test(eventName(payload))) return { permission: "allow" };
    return context === undefined ? {} : { additional_context: context };
  },
};

/** Through Claude Code's settings, an event may arrive in that host's spelling. */
function eventName(payload: Payload): string {
  return (text(payload.hook_event_name) ?? "").replace(/^./, (first) => first.toLowerCase());
}

function withCommonFields(payload: Payload): Payload {
  const event = eventName(payload);
  const tool = event.endsWith("ShellExecution")
    ? { tool_name: "Shell", tool_input: { command: payload.command } }
    : { tool_name: payload.tool_name, tool_input: payload.tool_input };
  return {
    ...tool,
    hook_event_name: event,
    session_id: payload.conversation_id ?? payload.session_id,
    prompt: payload.prompt,
    model: payload.model,
    // Hooks from the home folder run in ~/.cursor, so our own folder says nothing.
    cwd: text(payload.cwd) ?? list(payload.workspace_roots)[0],
    // One command fires both a shell event and a generic one. Only its text is in both.
    tool_use_id: tool.tool_name === "Shell" ? object(tool.tool_input).command : payload.tool_use_id,
  };
}
