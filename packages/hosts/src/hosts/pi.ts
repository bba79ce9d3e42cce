import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "../events/payload.js";
import { readEvent, type Vocabulary } from "../events/read-event.js";
import { fileTool, shellTool, type ToolReader } from "../events/tools.js";
import type { Host } from "./host.js";

/** pi takes `@file` for `file`, and `~` for the home folder. */
function expandingPath(read: ToolReader): ToolReader {
  return (input, ...rest) => {
    const path = text(input.path)
      ?.replace(/^@/, "")
      .replace(/^~(?=\/)/, homedir);
    return read({ ...input, path }, ...rest);
  };
}

const VOCABULARY: Vocabulary = {
  events: { start: "start", prompt: "prompt", before: "before", after: "after", stop: "stop" },
  tools: {
    bash: shellTool(),
    powershell: shellTool(),
    write: expandingPath(fileTool("path")),
    edit: expandingPath(fileTool("path", ["oldText", "newText"])),
  },
};

const EXTENSION = `const TOOLS = ${JSON.stringify(Object.keys(VOCABULARY.tools))};

export default (pi) => {
  let source = "resume";
  const tell = (hook_event_name, { sessionManager, cwd, model }, fields) =>
    send({ hook_event_name, session_id: sessionManager.getSessionId(), cwd, model: model?.id, ...fields });
  const tool = (call) => ({ tool_name: call.toolName, tool_use_id: call.toolCallId, tool_input: call.input });

  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    const replies = [await tell("start", ctx, { source }), await tell("prompt", ctx, { prompt })];
    source = "resume";
    const content = replies.flatMap(({ context }) => context ?? []).join("\\n");
    if (content) return { message: { customType: "handrail", content, display: false } };
  });
  pi.on("tool_call", async (call, ctx) => {
    if (!TOOLS.includes(call.toolName)) return;
    const { refusal } = await tell("before", ctx, tool(call));
    if (refusal) return { block: true, reason: refusal };
  });
  pi.on("tool_result", async (call, ctx) => {
    if (!TOOLS.includes(call.toolName)) return;
    const { context } = await tell("after", ctx, tool(call));
    if (context) return { content: [...call.content, { type: "text", text: context }] };
  });
  pi.on("session_compact", () => void (source = "compact"));
  pi.on("agent_end", async (_, ctx) => void (await tell("stop", ctx)));
};
`;

/** pi, through an extension. It would skip a project's own from a subfolder, and until the project is trusted. */
export const pi: Host = {
  name: "pi",
  title: "pi",
  settings: {
    home: (env) => env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"),
    userFile: "extensions/handrail.js",
    hooks: { body: EXTENSION },
    nextStep: "Start pi again, or type /reload. `pi --no-extensions` loads none.",
  },
  shell: { marker: "PI_SESSION_ID", session: "PI_SESSION_ID" },
  read: (payload) => readEvent(payload, VOCABULARY),
  reply: (answer) => ({ ...answer }),
};
