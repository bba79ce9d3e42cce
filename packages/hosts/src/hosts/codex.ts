import { homedir } from "node:os";
import { join } from "node:path";
import { patchTool } from "../events/patch.js";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { shellTool } from "../events/tools.js";
import { commonReply, type Host, matcherGroups } from "./host.js";

const VOCABULARY: Vocabulary = {
  events: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PermissionRequest: "asked",
    PostToolUse: "after",
    Stop: "stop",
  },
  tools: { Bash: shellTool("workdir"), apply_patch: patchTool("command") },
};

/** Codex CLI. It runs the tool if a reply has any key that it does not know. */
export const codex: Host = {
  name: "codex",
  title: "Codex",
  settings: {
    projectFile: ".codex/hooks.json",
    home: (env) => env.CODEX_HOME || join(homedir(), ".codex"),
    userFile: "hooks.json",
    hooks: matcherGroups(VOCABULARY),
    nextStep:
      "Codex skips a new or changed hook until you trust it: start Codex, open /hooks and trust them. " +
      "To let it commit and undo from its sandbox, run: codex mcp add handrail -- handrail mcp",
  },
  shell: { marker: "CODEX_SESSION_ID", session: "CODEX_SESSION_ID" },
  cwdFollowsCall: true,
  read: (payload) => readEvent(payload, VOCABULARY),
  reply: commonReply,
};
