import { type Agent, call } from "./agent.js";

const SWITCHED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];

export const opencode: Agent = {
  packages: ["opencode-ai@1.19.5"],
  bin: `opencode-linux-${process.arch}/bin/opencode`,
  configure: ({ url }) => ({
    files: {
      ".config/opencode/opencode.json": {
        model: "scripted/m",
        share: "disabled",
        enabled_providers: ["scripted"],
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { m: {} },
          },
        },
      },
    },
    env: {
      npm_config_offline: "true",
      ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    },
  }),
  headless: (prompt, resume) => ["run", ...(resume ? ["--continue"] : []), prompt],
  interactive: {
    args: (prompt) => ["--prompt", prompt],
    env: { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask" }) },
    question: /Allow\s*once/,
  },
  edit: (filePath, oldString, newString) => [
    call("read", { filePath }),
    call("edit", { filePath, oldString, newString }),
  ],
  write: (filePath, content) => call("write", { filePath, content }),
  shell: (command) => call("bash", { command, description: "Run" }),
  subagent: {
    start: (prompt) => [call("task", { description: "Helper", prompt, subagent_type: "general" })],
  },
};
