import { type Agent, call } from "./agent.js";

/** It has no permission prompt, no sub-agent and no background command. */
export const pi: Agent = {
  packages: ["@earendil-works/pi-coding-agent@1.10.0"],
  bin: ".bin/pi",
  needsNode: 22,
  configure: ({ url }) => ({
    files: {
      ".pi/agent/models.json": {
        providers: {
          scripted: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: "dummy",
            models: [{ id: "m" }],
          },
        },
      },
      ".pi/agent/settings.json": { defaultProvider: "scripted", defaultModel: "m" },
    },
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
  }),
  headless: (prompt, resume) => [...(resume ? ["--continue"] : []), "-p", prompt],
  edit: (path, oldText, newText) => [call("edit", { path, edits: [{ oldText, newText }] })],
  write: (path, content) => call("write", { path, content }),
  shell: (command) => call("bash", { command }),
};
