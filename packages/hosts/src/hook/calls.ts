import { createHash } from "node:crypto";
import { isInside, realPath } from "@handrail/basics";
import type { ToolCall } from "@handrail/tool-guard";
import type { Call } from "../events/event.js";
import type { Answer } from "../hosts/host.js";
import { evidenceOf } from "./evidence.js";
import { addNotes, type Note, openCalls, workspacesIn } from "./notes.js";
import { guardIn, noteWork, type Session } from "./session.js";
import { workspacesOf, workspacesOfProject } from "./workspaces.js";

/** Has the call checked, and begins a step in each checkout that it may change. */
export async function beforeCall(call: Call, session: Session): Promise<Answer> {
  const places = await placesOf(call, session);
  const workspaces = await workspacesAt(places, call, session);
  // A command that only reads has no places, and nothing to refuse.
  const refusal = places.length > 0 ? await openSteps(call, workspaces, session) : undefined;
  if (refusal !== undefined) return { refusal };
  const callsHandrail = /\bhandrail\b/.test(call.shell?.command ?? "");
  if (workspaces.length > 0 || callsHandrail) {
    const note: Note = { type: "began", call: shortKey(call), callsHandrail, model: session.model };
    await noteWork(session, workspaces, note);
  }
  return {};
}

/** Gives the reason, if the call is refused. */
async function openSteps(call: Call, workspaces: string[], session: Session): Promise<string | undefined> {
  const { id, project } = session;
  const { signal, env } = session.options;
  const options = { signal, outlivesTurn: call.bySubagent };
  // This one guard judges each part of a command, in whichever checkout it would run.
  const [own = project] = await workspacesOf([project], [project]);
  const guard = guardIn(own, session);
  const decision = workspaces.includes(own)
    ? await guard.before(toolCall(call), options)
    : await guard.check(toolCall(call), options);
  if (decision.status === "refused") return decision.message;
  const recording = { id, options: { env, recordOnly: true } };
  const others = workspaces.filter((workspace) => workspace !== own);
  await Promise.all(others.map((each) => guardIn(each, recording).before(toolCall(call), options)));
  return undefined;
}

/** Ends the call's steps. Its command may have done `cd` or removed `.git`, so each workspace of the session is told. */
export async function afterCall(call: Call, session: Session): Promise<Answer> {
  const { notes, calledAt } = session;
  const began = openCalls(notes).get(shortKey(call));
  const noteEnd = (): Promise<boolean> => addNotes(session, { type: "ended", call: shortKey(call) });
  // A command that left no note only read, provided that notes can be written at all.
  const seemsRead = !began && call.shell && notes.length > 0;
  if (seemsRead && (await noteEnd())) return {};
  const named = began && call.shell ? [] : await workspacesAt(await placesOf(call, session), call, session);
  if (!began && named.length === 0) return {};
  const options = {
    ...(await evidenceOf(call, began?.asked ?? false, calledAt)),
    signal: session.options.signal,
  };
  const project = await realPath(session.project);
  const notices = await Promise.all(
    [...new Set([...named, ...workspacesIn(notes)])].map(async (workspace) => {
      const report = await guardIn(workspace, session).after(toolCall(call), options);
      // The agent may remove a scratch repository of its own elsewhere without a warning.
      return isInside(project, workspace) || isInside(workspace, project) ? report.notices : [];
    }),
  );
  if (began) await noteEnd();
  const warning = notices.flat().join("\n");
  return warning === "" ? {} : { context: warning, warning };
}

/** The files that a call writes, and the folders in which it runs something that may write. */
async function placesOf({ shell, files }: Call, { cwd, options: { env } }: Session): Promise<string[]> {
  if (!shell) return files?.map(({ path }) => path) ?? [cwd];
  const { commandFolders } = await import("@handrail/checkout-guard");
  return commandFolders(shell.command, { cwd: shell.cwd, env });
}

async function workspacesAt(places: string[], { files }: Call, { project, cwd }: Session): Promise<string[]> {
  const found = await Promise.all(places.map((place) => workspacesOf([place], [project, cwd])));
  // What runs outside any checkout may well write to the project.
  const runsOutside = !files && found.some((workspaces) => workspaces.length === 0);
  return [...new Set([...found.flat(), ...(runsOutside ? await workspacesOfProject(project) : [])])];
}

function toolCall({ key: id, shell, files }: Call): ToolCall & { id: string } {
  return files ? { id, paths: files.map(({ path }) => path) } : { id, ...shell };
}

/** A key that is no id holds the command, which the notes must not. */
function shortKey({ key }: Call): string {
  return /^[\w-]{1,80}$/.test(key) ? key : createHash("sha256").update(key).digest("hex").slice(0, 16);
}
