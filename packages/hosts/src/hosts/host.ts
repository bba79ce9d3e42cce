import type { HookEvent } from "../events/event.js";
import type { Payload } from "../events/payload.js";
import type { Vocabulary } from "../events/read-event.js";

/** What we have to say to an event. */
export interface Answer {
  /** Why the tool must not run. */
  refusal?: string;
  /** For the model. */
  context?: string;
  /** For the person. */
  warning?: string;
}

/** Hooks as entries in a JSON file, which may hold the user's own settings too. */
export interface JsonHooks {
  /** Top-level keys without which the host rejects the file. */
  required?: Record<string, unknown>;
  /** The events that call us, each with the tools that it is limited to. */
  events: Record<string, { matcher?: string }>;
  /** One item of an event's list. */
  entry(command: string, matcher: string | undefined): object;
}

/** Hooks as a JavaScript module that is all ours. Its `body` sends events with `send(payload)`. */
export interface ModuleHooks {
  body: string;
}

/** Where a host keeps its hooks, and in which shape. */
export interface HostSettings {
  /** Below the project. Without one, the user's file gets hooks that are limited to the project. */
  projectFile?: string;
  /** Where an earlier release put them, below the project. */
  formerProjectFile?: string;
  /** The folder of the user's own settings. */
  home(env: NodeJS.ProcessEnv): string;
  /** Below that folder. */
  userFile: string;
  hooks: JsonHooks | ModuleHooks;
  /** Ends the command in a POSIX shell, so that a hook that cannot start does not block every tool. */
  onFailure?: string;
  /** What the user must still do after `install`. */
  nextStep: string;
  /** The host reads a project's file only when it is started in that very folder. */
  blindInSubfolders?: boolean;
}

/** All that differs between agents. */
export interface Host {
  name: string;
  title: string;
  settings: HostSettings;
  /** Variables in the agent's own shell: one that is always set, and one that holds the session's id. */
  shell: { marker: string; session?: string };
  /** The `cwd` of a call's events is the call's own folder, and nothing in them names the project. */
  cwdFollowsCall?: boolean;
  /** Null for an event or a tool that is none of our business. */
  read(payload: Payload): HookEvent | null;
  /** Null to say nothing at all. */
  reply(answer: Answer, payload: Payload): Payload | null;
}

/** How long a host is told to wait for a hook. */
export const HOOK_TIMEOUT_SECONDS = 60;

/** Hooks in the shape that most hosts share. Those around a tool are limited to the tools that we read. */
export function matcherGroups({ events, tools }: Vocabulary, timeout = HOOK_TIMEOUT_SECONDS): JsonHooks {
  const matcher = Object.keys(tools).join("|");
  const isAboutTool = (name: string): boolean => /Tool|PermissionRequest/.test(name);
  return {
    events: Object.fromEntries(
      Object.keys(events).map((name) => [name, isAboutTool(name) ? { matcher } : {}]),
    ),
    entry: (command, matcher) => ({ matcher, hooks: [{ type: "command", command, timeout }] }),
  };
}

/** Claude Code's form of a reply, which most hosts have taken over. "allow" would skip the person's own prompt. */
export function commonReply({ refusal, context, warning }: Answer, payload: Payload): Payload | null {
  if (refusal !== undefined) {
    const decision = { permissionDecision: "deny", permissionDecisionReason: refusal };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
  }
  if (context === undefined) return null;
  return {
    hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: context },
    ...(warning && { systemMessage: warning }),
  };
}
