import { HOOK_TIMEOUT_SECONDS, type Host, matcherGroup } from "../host.js";
import { fileTool, readEvent, shellTool, subscriptions, type Vocabulary } from "../tool-call.js";
import { cursor } from "./cursor.js";

const VOCABULARY: Vocabulary = {
  events: {
    PreToolUse: "before-tool",
    PostToolUse: "after-tool",
    PostToolUseFailure: "after-tool",
    UserPromptSubmit: "turn-boundary",
    Stop: "turn-boundary",
  },
  tools: {
    Bash: shellTool(),
    PowerShell: shellTool(),
    Monitor: shellTool(),
    Write: fileTool("file_path"),
    Edit: fileTool("file_path"),
    MultiEdit: fileTool("file_path"),
    NotebookEdit: fileTool("notebook_path"),
  },
};

/** Claude Code. */
export const claude: Host = {
  title: "Claude Code",
  settings: {
    file: ".claude/settings.json",
    events: subscriptions(VOCABULARY),
    entry: matcherGroup(HOOK_TIMEOUT_SECONDS),
    nextStep: "Start a new Claude Code session; /hooks lists them. `claude --bare` runs no hooks.",
  },
  // Cursor also runs the hooks in Claude Code's settings, and accepts Claude Code's replies.
  read: (payload) => ("cursor_version" in payload ? cursor.read(payload) : readEvent(payload, VOCABULARY)),
  deny: (reason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  }),
  // "allow" would skip the user's own permission prompt.
  noObjection: () => null,
};
