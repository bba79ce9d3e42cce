import type { Answer } from "../hosts/host.js";
import { dropOldNotes, workspacesIn } from "./notes.js";
import { guardIn, noteWork, type Session } from "./session.js";
import { introduce, reportUndone } from "./tell-model.js";
import { workspacesOf, workspacesOfProject } from "./workspaces.js";

/** A conversation starts or is resumed. If the model `forgot`, its history was cleared or summarised. */
export async function startConversation(session: Session, forgot: boolean): Promise<Answer> {
  const isNew = session.notes.length === 0;
  const workspaces = await workspacesOfSession(session);
  // This event also comes in the middle of a turn.
  if (isNew) {
    await noteWork(session, workspaces, { type: "turn", by: "start", folder: session.project });
    await dropOldNotes(session.host);
  }
  return { context: workspaces.length > 0 ? await introduce(session, forgot) : undefined };
}

/** The person has sent a prompt. */
export async function startTurn(session: Session, prompt: string | undefined): Promise<Answer> {
  return { context: await reportUndone(session, await markTurn(session, "prompt", prompt)) };
}

/** The agent has answered. What the person saves from now on is theirs, also if a call never ended. */
export async function endTurn(session: Session): Promise<Answer> {
  await markTurn(session, "stop");
  return {};
}

async function markTurn(session: Session, by: "prompt" | "stop", label?: string): Promise<string[]> {
  const workspaces = await workspacesOfSession(session);
  const assistant = session.model ? `${session.host}:${session.model}` : session.host;
  await Promise.all([
    noteWork(session, workspaces, { type: "turn", by, folder: session.project, model: session.model }),
    ...workspaces.map((workspace) => guardIn(workspace, session).startTurn(label, { assistant })),
  ]);
  return workspaces;
}

async function workspacesOfSession({ project, cwd, notes }: Session): Promise<string[]> {
  const ofProject = await workspacesOfProject(project);
  // A checkout of an earlier turn may be gone.
  const elsewhere = [cwd, ...workspacesIn(notes)].filter((folder) => !ofProject.includes(folder));
  const others = await workspacesOf(elsewhere, [project, cwd]);
  return [...new Set([...ofProject, ...others])];
}
