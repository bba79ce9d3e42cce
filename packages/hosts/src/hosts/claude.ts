import { homedir } from "node:os";
import { join } from "node:path";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool } from "../events/tools.js";
import { commonReply, type Host, matcherGroups } from "./host.js";

/** Several hosts have taken over these names. */
export const CLAUDE_EVENTS: Vocabulary["events"] = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before",
  PostToolUse: "after",
  PostToolUseFailure: "after",
  Stop: "stop",
};

const VOCABULARY: Vocabulary = {
  events: { ...CLAUDE_EVENTS, PermissionRequest: "asked" },
  tools: {
    Bash: shellTool(),
    PowerShell: shellTool(),
    Monitor: shellTool(),
    Write: fileTool("file_path"),
    Edit: fileTool("file_path", ["old_string", "new_string"]),
    MultiEdit: fileTool("file_path", ["old_string", "new_string"]),
    NotebookEdit: fileTool("notebook_path", ["old_source", "new_source"]),
  },
};

/** Claude Code, and the Claude Agent SDK. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  settings: {
    // It reads this one from a subfolder too, and it is not meant to be shared.
    projectFile: ".claude/settings.local.json",
    formerProjectFile: ".claude/settings.json",
    home: (env) => env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    userFile: "settings.json",
    hooks: matcherGroups(VOCABULARY),
    // Copilot runs these hooks too. Claude Code shows a failure, and goes on.
    onFailure: '|| test -n "$COPILOT_CLI"',
    nextStep: "Start a new Claude Code session; /hooks lists them. `claude --bare` runs no hooks.",
  },
  shell: { marker: "CLAUDE_CODE_SESSION_ID", session: "CLAUDE_CODE_SESSION_ID" },
  read: (payload) => readEvent(payload, VOCABULARY),
  reply: commonReply,
};
