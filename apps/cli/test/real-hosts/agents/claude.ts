import { type Agent, call } from "./agent.js";

export const claude: Agent = {
  packages: ["@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/claude-agent-sdk@0.3.358"],
  // The package's own bin is a stub until its install script has run.
  bin: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  configure: ({ repo, url }) => ({
    files: {
      ".claude.json": {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["dummy"] },
        projects: { [repo]: { hasTrustDialogAccepted: true } },
      },
    },
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  headless: (prompt, resume) => [
    ...["-p", prompt, ...(resume ? ["--continue"] : [])],
    ...["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Edit,Write,Read,Agent"],
  ],
  interactive: {
    args: (prompt) => ["--permission-mode", "default", prompt],
    question: /Do\s*you\s*want\s*to/,
  },
  edit: (file_path, old_string, new_string) => [
    call("Read", { file_path }),
    call("Edit", { file_path, old_string, new_string }),
  ],
  write: (file_path, content) => call("Write", { file_path, content }),
  shell: (command) => call("Bash", { command }),
  background: (command) => call("Bash", { command, run_in_background: true }),
  subagent: {
    start: (prompt) => [
      call("Agent", {
        description: "Helper",
        prompt,
        subagent_type: "general-purpose",
        run_in_background: false,
      }),
    ],
  },
};
