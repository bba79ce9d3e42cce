import { join } from "node:path";
import { type Agent, call } from "./agent.js";

export const gemini: Agent = {
  packages: ["@google/gemini-cli@0.72.0"],
  bin: ".bin/gemini",
  configure: ({ repo, url }) => ({
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro" },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
      ".gemini/trustedFolders.json": { [join(repo, "../..")]: "TRUST_FOLDER" },
    },
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
  }),
  headless: (prompt, resume) => [
    "--approval-mode",
    "yolo",
    ...(resume ? ["--resume", "latest"] : []),
    "-p",
    prompt,
  ],
  interactive: { args: (prompt) => ["-i", prompt], question: /Allow\s*once/ },
  edit: (file_path, old_string, new_string) => [
    call("replace", { file_path, instruction: "Change it", old_string, new_string }),
  ],
  write: (file_path, content) => call("write_file", { file_path, content }),
  shell: (command, dir_path) => call("run_shell_command", { command, dir_path }),
  background: (command) => call("run_shell_command", { command, is_background: true }),
  subagent: {
    start: (prompt) => [call("invoke_agent", { agent_name: "generalist", prompt })],
    end: [call("complete_task", { result: { response: "Done." } })],
  },
};
