import { type Agent, call } from "./agent.js";

export const qwen: Agent = {
  packages: ["@qwen-code/qwen-code@0.24.4"],
  bin: ".bin/qwen",
  needsNode: 22,
  configure: ({ url }) => ({
    files: {
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        memory: { enableManagedAutoMemory: false },
      },
    },
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "m" },
  }),
  headless: (prompt, resume) => ["--approval-mode", "yolo", ...(resume ? ["--continue"] : []), "-p", prompt],
  interactive: { args: (prompt) => ["--approval-mode", "default", "-i", prompt], question: /allow\s*once/i },
  edit: (file_path, old_string, new_string) => [
    call("read_file", { file_path }),
    call("edit", { file_path, old_string, new_string }),
  ],
  write: (file_path, content) => call("write_file", { file_path, content }),
  shell: (command) => call("run_shell_command", { command, is_background: false }),
  background: (command) => call("run_shell_command", { command, is_background: true }),
  subagent: {
    start: (prompt) => [
      call("agent", {
        description: "Helper",
        prompt,
        subagent_type: "general-purpose",
        run_in_background: false,
      }),
    ],
  },
};
