import { type Agent, call } from "./agent.js";

export const copilot: Agent = {
  packages: ["@github/copilot@1.0.102"],
  bin: `@github/copilot-linux-${process.arch}/copilot`,
  configure: ({ repo, url, cache }) => ({
    files: { ".copilot/config.json": { trustedFolders: [repo] } },
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "m",
      XDG_CACHE_HOME: cache,
    },
  }),
  headless: (prompt, resume) => [
    "--allow-all-tools",
    "--allow-all-paths",
    ...(resume ? ["--continue"] : []),
    "-p",
    prompt,
  ],
  interactive: { args: (prompt) => ["-i", prompt], question: /Do\s*you\s*want\s*to\s*(edit|run|update)/ },
  edit: (path, old_str, new_str) => [call("edit", { path, old_str, new_str })],
  write: (path, file_text) => call("create", { path, file_text }),
  shell: (command) => call("bash", { command, description: "Run" }),
  background: (command) => call("bash", { command, description: "Run", mode: "async" }),
  subagent: {
    start: (prompt) => [
      call("task", { description: "Helper", prompt, agent_type: "general-purpose", name: "helper" }),
    ],
  },
};
