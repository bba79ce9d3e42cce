import { homedir } from "node:os";
import { join } from "node:path";
import { patchTool } from "../events/patch.js";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool } from "../events/tools.js";
import type { Host } from "./host.js";

const VOCABULARY: Vocabulary = {
  events: {
    start: "start",
    prompt: "prompt",
    before: "before",
    asked: "asked",
    after: "after",
    stop: "stop",
  },
  tools: {
    bash: shellTool("workdir"),
    write: fileTool("filePath"),
    edit: fileTool("filePath", ["oldString", "newString"]),
    multiedit: fileTool("filePath", ["oldString", "newString"]),
    apply_patch: patchTool("patchText"),
  },
};

const PLUGIN = `const TOOLS = ${JSON.stringify(Object.keys(VOCABULARY.tools))};

export const Handrail = async ({ client, directory }) => {
  const parents = new Map();
  const startedAt = new Map();
  const callOfPermission = new Map();
  const compacted = new Set();

  // A sub-agent has a session of its own, and works for its parent's turn.
  async function rootOf(id) {
    if (!parents.has(id)) parents.set(id, (await client.session.get({ path: { id } })).data?.parentID);
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }
  const tell = async (hook_event_name, id, fields) =>
    send({ hook_event_name, session_id: await rootOf(id), cwd: directory, ...fields });
  const tool = ({ tool, callID }, tool_input) => ({ tool_name: tool, tool_use_id: callID, tool_input });

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if ((await rootOf(sessionID)) !== sessionID || parts.every((part) => part.synthetic)) return;
      const fields = { prompt: typed.map(({ text }) => text).join("\\n") || undefined, model: message.model?.modelID };
      const source = compacted.delete(sessionID) ? "compact" : "resume";
      const replies = [await tell("start", sessionID, { source }), await tell("prompt", sessionID, fields)];
      const text = replies.flatMap(({ context }) => context ?? []).join("\\n");
      const id = \`\${parts.at(-1).id}h\`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"(call, { args }) {
      if (!TOOLS.includes(call.tool)) return;
      const { refusal } = await tell("before", call.sessionID, tool(call, args));
      if (refusal) throw new Error(refusal);
    },
    async "tool.execute.after"(call, result) {
      if (!TOOLS.includes(call.tool)) return;
      const start = startedAt.get(call.callID);
      if (startedAt.delete(call.callID)) await tell("asked", call.sessionID);
      const duration_ms = start && Date.now() - start;
      const { context } = await tell("after", call.sessionID, { ...tool(call, call.args), duration_ms });
      if (context) result.output += \`\\n\${context}\`;
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.HANDRAIL_OPENCODE_SESSION = await rootOf(sessionID);
    },
    async event({ event: { type, properties } }) {
      if (type === "permission.asked") callOfPermission.set(properties.id, properties.tool?.callID);
      if (type === "permission.replied") startedAt.set(callOfPermission.get(properties.requestID), Date.now());
      const isOver = type === "session.idle" && (await rootOf(properties.sessionID)) === properties.sessionID;
      if (isOver) await tell("stop", properties.sessionID);
      if (type === "session.compacted") compacted.add(properties.sessionID);
    },
  };
};
`;

/** opencode, through a plugin that sends its events on. */
export const opencode: Host = {
  name: "opencode",
  title: "opencode",
  settings: {
    projectFile: ".opencode/plugins/handrail.js",
    home: (env) => join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
    userFile: "plugins/handrail.js",
    hooks: { body: PLUGIN },
    nextStep: "Start opencode again. `opencode --pure` loads no plugins.",
  },
  shell: { marker: "HANDRAIL_OPENCODE_SESSION", session: "HANDRAIL_OPENCODE_SESSION" },
  read: (payload) => readEvent(payload, VOCABULARY),
  reply: (answer) => ({ ...answer }),
};
