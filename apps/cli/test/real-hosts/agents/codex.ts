import { type Agent, call } from "./agent.js";

const patch = (body: string) => call("apply_patch", `*** Begin Patch\n${body}\n*** End Patch\n`);

export const codex: Agent = {
  packages: ["@openai/codex@0.177.3"],
  bin: ".bin/codex",
  configure: ({ repo, url }) => ({
    files: {
      ".codex/config.toml": `model = "gpt-6.3-astra"
model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."${repo}"]
trust_level = "trusted"
`,
    },
    env: { SCRIPTED_KEY: "dummy" },
  }),
  headless: (prompt, resume) => [
    ...[
      "exec",
      "--dangerously-bypass-hook-trust",
      "--skip-git-repo-check",
      "--sandbox",
      "danger-full-access",
    ],
    ...(resume ? ["resume", "--last", prompt] : [prompt]),
  ],
  interactive: {
    args: (prompt) => [
      "--dangerously-bypass-hook-trust",
      "--sandbox",
      "read-only",
      "-a",
      "on-request",
      prompt,
    ],
    question: /Would\s*you\s*like\s*to/,
  },
  edit: (path, from, to) => [patch(`*** Update File: ${path}\n@@\n-${from}\n+${to}`)],
  write: (path, content) => patch(`*** Add File: ${path}\n+${content.trimEnd()}`),
  shell: (cmd, workdir) => call("exec_command", { cmd, workdir, yield_time_ms: 30_000 }),
  background: (cmd) => call("exec_command", { cmd, yield_time_ms: 250 }),
  subagent: {
    start: (message) => [
      call("spawn_agent", { message, task_name: "helper", fork_turns: "none" }, "collaboration"),
      call("wait_agent", { timeout_ms: 120_000 }, "collaboration"),
    ],
  },
};
