import { HOOK_TIMEOUT_SECONDS, type Host, matcherGroup } from "../host.js";
import { fileTool, readEvent, shellTool, subscriptions, type Vocabulary } from "../tool-call.js";

const VOCABULARY: Vocabulary = {
  events: {
    BeforeTool: "before-tool",
    AfterTool: "after-tool",
    BeforeAgent: "turn-boundary",
    AfterAgent: "turn-boundary",
  },
  tools: {
    run_shell_command: shellTool("dir_path"),
    write_file: fileTool("file_path"),
    replace: fileTool("file_path"),
  },
};

const entry = matcherGroup(HOOK_TIMEOUT_SECONDS * 1000);

/** Gemini CLI. */
export const gemini: Host = {
  title: "Gemini CLI",
  settings: {
    file: ".gemini/settings.json",
    events: subscriptions(VOCABULARY),
    // Gemini takes any exit code but 0 and 1 for a denial, so a Node that was removed would block every tool.
    entry: (command, matcher) =>
      entry(process.platform === "win32" ? command : `${command} || exit 1`, matcher),
    nextStep:
      "Start Gemini CLI again. It treats a new or changed project hook as untrusted until you accept it.",
  },
  read: (payload) => readEvent(payload, VOCABULARY),
  deny: (reason) => ({ decision: "deny", reason }),
  noObjection: () => ({}),
};
