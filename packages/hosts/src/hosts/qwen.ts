import { homedir } from "node:os";
import { join } from "node:path";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool } from "../events/tools.js";
import { CLAUDE_EVENTS } from "./claude.js";
import { commonReply, type Host, matcherGroups } from "./host.js";

// It asks the person before it calls PreToolUse, so a step starts with its tool, and needs no duration.
const VOCABULARY: Vocabulary = {
  events: CLAUDE_EVENTS,
  tools: {
    run_shell_command: shellTool("directory"),
    monitor: shellTool("directory"),
    write_file: fileTool("file_path"),
    edit: fileTool("file_path", ["old_string", "new_string"]),
    notebook_edit: fileTool("notebook_path"),
  },
};

/** Qwen Code. It would not read a project's own settings from a subfolder. */
export const qwen: Host = {
  name: "qwen",
  title: "Qwen Code",
  settings: {
    home: (env) => env.QWEN_HOME || join(homedir(), ".qwen"),
    userFile: "settings.json",
    hooks: matcherGroups(VOCABULARY),
    nextStep: "Start Qwen Code again; /hooks lists them.",
  },
  shell: { marker: "QWEN_CODE", session: "QWEN_CODE_SESSION_ID" },
  read: ({ duration_ms: _, ...payload }) => readEvent(payload, VOCABULARY),
  reply: commonReply,
};
