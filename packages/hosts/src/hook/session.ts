import { resolve } from "node:path";
import { fault } from "@handrail/basics";
import { ToolGuard } from "@handrail/tool-guard";
import type { HookEvent } from "../events/event.js";
import type { Host } from "../hosts/host.js";
import { addNotes, type Conversation, folderIn, type Note, readNotes, workspacesIn } from "./notes.js";

/** How `handleHook` acts. */
export interface HookOptions {
  /** Refuse nothing. By default, what would commit or destroy the person's work is refused. */
  recordOnly?: boolean;
  /** Checkouts whose files git must not rewrite at all. */
  protectedRoots?: readonly string[];
  /** Ignore a conversation that was started outside this folder. */
  within?: string;
  /** The program and script that start Handrail, for a model that has no `handrail` on its PATH. */
  program?: readonly string[];
  /** The agent's environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** A conversation, as one hook finds it. */
export interface Session extends Conversation {
  cwd: string;
  /** Where the agent was started. Its `cwd` moves with `cd`, and in Codex with each call. */
  project: string;
  model: string | undefined;
  notes: Note[];
  options: HookOptions;
  /** When the host called this hook, in milliseconds since the epoch. */
  calledAt: number;
}

/** Looks up what earlier hooks noted. */
export async function openSession(
  { name: host, cwdFollowsCall }: Host,
  event: HookEvent,
  options: HookOptions,
  calledAt: number,
): Promise<Session> {
  const { session: id, cwd, model } = event;
  if (id === undefined) throw fault("NO_SESSION", "Its input has no session id, so nothing was recorded.");
  const notes = await readNotes({ host, id });
  const noted = cwdFollowsCall && "call" in event ? folderIn(notes) : undefined;
  // Gemini CLI, Copilot and Cursor set this too.
  const project = resolve(noted ?? ((options.env ?? process.env).CLAUDE_PROJECT_DIR || cwd));
  return { host, id, cwd, project, model, notes, options, calledAt };
}

/** The policy and the record for one workspace. */
export function guardIn(workspace: string, { id, options }: Pick<Session, "id" | "options">): ToolGuard {
  const { recordOnly, protectedRoots, env } = options;
  return new ToolGuard({ cwd: workspace, id, recordOnly, protectedRoots, env });
}

/** Adds a note, and notes those of the workspaces that are new to the conversation. */
export function noteWork(session: Session, workspaces: string[], note: Note): Promise<boolean> {
  const known = workspacesIn(session.notes);
  const added = workspaces.filter((path) => !known.includes(path));
  return addNotes(session, note, ...added.map((path): Note => ({ type: "workspace", path })));
}
