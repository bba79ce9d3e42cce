import type { Call, HookEvent } from "./event.js";
import { list, lookUp, object, type Payload, pathFrom, text } from "./payload.js";
import type { ToolReader } from "./tools.js";

/** A host's names for the events and the tools that concern us. */
export interface Vocabulary {
  events: Record<string, HookEvent["type"]>;
  tools: Record<string, ToolReader>;
}

/** Reads a payload with the fields that the hosts have in common. Null for what is none of our business. */
export function readEvent(payload: Payload, { events, tools }: Vocabulary): HookEvent | null {
  const type = lookUp(events, payload.hook_event_name);
  const origin = {
    session: text(payload.session_id),
    cwd: pathFrom(process.cwd(), payload.cwd),
    model: text(payload.model),
  };
  if (type === "before" || type === "after") {
    const call = readCall(payload, tools, origin.cwd);
    return call && { ...origin, type, call };
  }
  if (type === "asked") return isPermissionPrompt(payload) ? { ...origin, type } : null;
  if (type === undefined || continuesTurn(payload)) return null;
  if (type === "start") return { ...origin, type, forgot: /^(clear|compact)$/.test(String(payload.source)) };
  return type === "prompt" ? { ...origin, type, text: text(payload.prompt) } : { ...origin, type };
}

function readCall(payload: Payload, tools: Vocabulary["tools"], cwd: string): Call | null {
  const read = lookUp(tools, payload.tool_name);
  if (!read) return null;
  const input = object(payload.tool_input);
  const { shell, files } = read(input, cwd, {});
  const { duration_ms: duration } = payload;
  return {
    ...read(input, cwd, object(payload.tool_response)),
    // Without a call id, what the call acts on pairs its two events. Its other arguments may be edited in between.
    key: text(payload.tool_use_id) ?? JSON.stringify([shell, files?.map(({ path }) => path)]),
    durationMs: typeof duration === "number" && duration >= 0 ? duration : undefined,
    failed: String(payload.hook_event_name).endsWith("Failure"),
    bySubagent: text(payload.agent_id) !== undefined,
  };
}

function isPermissionPrompt({ notification_type: kind }: Payload): boolean {
  return kind === undefined || /permission/i.test(String(kind));
}

/** Hosts use the events of a prompt and of its end for much that the person did not type. */
function continuesTurn(payload: Payload): boolean {
  return (
    text(payload.agent_id) !== undefined ||
    // Qwen Code sends an empty one after each round of tools.
    payload.prompt === "" ||
    /^\s*<(task-notification|system_notification)>/.test(text(payload.prompt) ?? "") ||
    list(payload.background_tasks).some((task) => object(task).status === "running")
  );
}
