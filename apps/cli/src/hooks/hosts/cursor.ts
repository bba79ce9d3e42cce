import { HOOK_TIMEOUT_SECONDS, type Host } from "../host.js";
import { type Payload, text } from "../payload.js";
import { fileTool, readEvent, shellTool, type Vocabulary } from "../tool-call.js";

const VOCABULARY: Vocabulary = {
  events: {
    beforeShellExecution: "before-tool",
    afterShellExecution: "after-tool",
    preToolUse: "before-tool",
    postToolUse: "after-tool",
    postToolUseFailure: "after-tool",
    beforeSubmitPrompt: "turn-boundary",
    stop: "turn-boundary",
  },
  tools: {
    Shell: shellTool("working_directory"),
    Write: fileTool("file_path"),
    Delete: fileTool("file_path"),
  },
};

/** Cursor. */
export const cursor: Host = {
  title: "Cursor",
  settings: {
    file: ".cursor/hooks.json",
    required: { version: 1 },
    events: Object.fromEntries(Object.keys(VOCABULARY.events).map((name) => [name, {}])),
    entry: (command) => ({ command, timeout: HOOK_TIMEOUT_SECONDS }),
    nextStep: "Restart Cursor, then check that it still asks before the commands that it asked about before.",
  },
  read: (payload) => readEvent(withCommonFields(payload), VOCABULARY),
  deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  // A payload that could not be read may have been a request for permission, where an empty reply can block.
  noObjection: (payload) =>
    /^(beforeShellExecution|preToolUse|)$/.test(eventName(payload)) ? { permission: "allow" } : {},
};

/** Through Claude Code's settings, an event may arrive in that host's spelling. */
function eventName(payload: Payload): string {
  return (text(payload.hook_event_name) ?? "").replace(/^./, (first) => first.toLowerCase());
}

function withCommonFields(payload: Payload): Payload {
  const event = eventName(payload);
  const roots: unknown[] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  const tool = event.endsWith("ShellExecution")
    ? { tool_name: "Shell", tool_input: { command: payload.command } }
    : { tool_name: payload.tool_name, tool_input: payload.tool_input };
  return {
    ...tool,
    hook_event_name: event,
    session_id: payload.conversation_id ?? payload.session_id,
    // Hooks from the home folder run in ~/.cursor, so our own folder says nothing.
    cwd: text(payload.cwd) ?? roots[0],
    // One command fires both a shell event and a generic one. Only its text is in both.
    tool_use_id: tool.tool_name === "Shell" ? undefined : payload.tool_use_id,
  };
}
