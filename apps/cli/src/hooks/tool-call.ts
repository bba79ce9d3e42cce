import { resolve } from "node:path";
import type { HookEvent, ToolCall } from "./host.js";
import { folder, type Payload, text, toolInput } from "./payload.js";

/** Reads one tool's arguments. */
export type ToolReader = (input: Payload, cwd: string) => Omit<ToolCall, "key">;

/** A host's names for the events and the tools that concern us. */
export interface Vocabulary {
  events: Record<string, HookEvent["type"]>;
  tools: Record<string, ToolReader>;
}

/** A tool that runs `command`, in the folder that the argument `folderField` names, if it has one. */
export function shellTool(folderField?: string): ToolReader {
  return (input, cwd) => {
    const command = text(input.command);
    return command ? { shell: { command, cwd: folder(cwd, folderField && input[folderField]) } } : {};
  };
}

/** A tool that changes the one file that the argument `pathField` names. */
export function fileTool(pathField: string): ToolReader {
  return (input, cwd) => {
    const path = text(input[pathField]);
    return path ? { paths: [resolve(cwd, path)] } : {};
  };
}

/** Reads a payload with the fields that the hosts have in common. */
export function readEvent(payload: Payload, { events, tools }: Vocabulary): HookEvent | null {
  const type = lookUp(events, payload.hook_event_name);
  if (!type) return null;
  const context = { session: text(payload.session_id), cwd: folder(process.cwd(), payload.cwd) };
  if (type === "turn-boundary") return { type, ...context };
  const call = lookUp(tools, payload.tool_name)?.(toolInput(payload), context.cwd);
  if (!call) return null;
  // Without a call id, what the call acts on pairs its two events. Its other arguments may be edited in between.
  const key = text(payload.tool_use_id) ?? JSON.stringify([call.shell?.command, call.paths]);
  return { type, ...context, call: { ...call, key } };
}

/** The events to install: those about tools are limited to the tools that we read. */
export function subscriptions({ events, tools }: Vocabulary): Record<string, { matcher?: string }> {
  const matcher = Object.keys(tools).join("|");
  return Object.fromEntries(
    Object.entries(events).map(([name, type]) => [name, type === "turn-boundary" ? {} : { matcher }]),
  );
}

function lookUp<T>(table: Record<string, T>, name: unknown): T | undefined {
  return typeof name === "string" && Object.hasOwn(table, name) ? table[name] : undefined;
}
