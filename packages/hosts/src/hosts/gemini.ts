import { homedir } from "node:os";
import { join } from "node:path";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool } from "../events/tools.js";
import { commonReply, HOOK_TIMEOUT_SECONDS, type Host, matcherGroups } from "./host.js";

const VOCABULARY: Vocabulary = {
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    BeforeTool: "before",
    Notification: "asked",
    AfterTool: "after",
    AfterAgent: "stop",
  },
  tools: {
    run_shell_command: shellTool("dir_path"),
    write_file: fileTool("file_path"),
    replace: fileTool("file_path", ["old_string", "new_string"]),
  },
};

/** Gemini CLI. */
export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  settings: {
    projectFile: ".gemini/settings.json",
    home: (env) => join(env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    userFile: "settings.json",
    hooks: matcherGroups(VOCABULARY, HOOK_TIMEOUT_SECONDS * 1000),
    // It takes any exit code but 0 and 1 for a denial.
    onFailure: "|| exit 1",
    nextStep: "Start Gemini CLI again. It runs no hooks of a project while its folder is untrusted.",
    blindInSubfolders: true,
  },
  shell: { marker: "GEMINI_CLI" },
  read: (payload) => readEvent(payload, VOCABULARY),
  reply: (answer, payload) =>
    answer.refusal === undefined
      ? (commonReply(answer, payload) ?? {})
      : { decision: "deny", reason: answer.refusal },
};
