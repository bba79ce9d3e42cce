import { createHash } from "node:crypto";
import { isInside, realPath } from "@handrail/basics";
import type { ToolCall } from "@handrail/tool-guard";
import type { Call } from "../events/event.js";
import type { Answer } from "../hosts/host.js";
import { formerText } from "./former.js";
import { addNotes, openCalls, workspacesIn } from "./notes.js";
import { guardIn, noteWork, type Session } from "./session.js";
import { workspacesOf, workspacesOfProject } from "./workspaces.js";

/** A host needs time to get from a tool's end to our start. Too little of it would give the tool's own write to the person. */
const HOST_DELAY_MS = 300;

/** Has the call checked, and begins a step in each checkout that it may change. */
export async function beforeCall(call: Call, session: Session): Promise<Answer> {
  const { signal } = session.options;
  const [own, workspaces] = await Promise.all([ownWorkspace(session), workspacesAtStake(call, session)]);
  // This one guard judges each part of a command, in whichever checkout it would run.
  const guard = guardIn(own, session);
  const decision = await guard[workspaces.includes(own) ? "before" : "check"](toolCall(call), { signal });
  if (decision.status === "refused") return { refusal: decision.message };
  const recording = { id: session.id, options: { env: session.options.env, recordOnly: true } };
  const others = workspaces.filter((workspace) => workspace !== own);
  await Promise.all(others.map((each) => guardIn(each, recording).before(toolCall(call), { signal })));

  const callsHandrail = /\bhandrail\b/.test(call.shell?.command ?? "");
  if (workspaces.length > 0 || callsHandrail) {
    await noteWork(session, workspaces, {
      type: "began",
      call: digest(call),
      callsHandrail,
      model: session.model,
    });
  }
  return {};
}

/** Ends the call's steps. Its command may have done `cd` or removed `.git`, so each workspace of the session is told. */
export async function afterCall(call: Call, session: Session): Promise<Answer> {
  const open = openCalls(session.notes);
  const began = open.size > 0 ? open.get(digest(call)) : undefined;
  const workspaces = await workspacesAtStake(call, session);
  if (!began && workspaces.length === 0) return {};
  const options = {
    ...(await evidence(call, began?.asked ?? false)),
    durationMs: call.durationMs === undefined ? undefined : call.durationMs + sinceToolEnded(session),
    signal: session.options.signal,
  };
  const everywhere = [...new Set([...workspaces, ...workspacesIn(session.notes)])];
  const reports = await Promise.all(
    everywhere.map((workspace) => guardIn(workspace, session).after(toolCall(call), options)),
  );
  if (began) await addNotes(session, { type: "ended", call: digest(call) });
  // The agent may remove a scratch repository of its own elsewhere without a warning.
  const project = await realPath(session.project);
  const isProjects = (workspace = ""): boolean =>
    isInside(project, workspace) || isInside(workspace, project);
  const warning = reports
    .flatMap(({ notices }, at) => (isProjects(everywhere[at]) ? notices : []))
    .join("\n");
  return warning === "" ? {} : { context: warning, warning };
}

/** What tells the tool's changes from those that the person saved while the host waited for permission. */
async function evidence({ files }: Call, wasAsked: boolean) {
  const former: Record<string, string | null> = {};
  let isKnown = files !== undefined;
  for (const write of files ?? []) {
    const text = await formerText(write, wasAsked);
    if (text !== undefined) former[write.path] = text;
    else if (write.edits) isKnown = false;
  }
  // A duration dates a file's last write only, so it cannot clear a file that both have written.
  return { former, asked: wasAsked && !isKnown };
}

function sinceToolEnded({ calledAt }: Session): number {
  return Math.ceil(Date.now() - calledAt) + HOST_DELAY_MS;
}

async function workspacesAtStake({ shell, files }: Call, session: Session): Promise<string[]> {
  const { project, cwd, options } = session;
  const own = [project, cwd];
  if (files)
    return workspacesOf(
      files.map(({ path }) => path),
      own,
    );
  const places = shell
    ? await (await import("@handrail/checkout-guard")).commandFolders(shell.command, {
        cwd: shell.cwd,
        env: options.env,
      })
    : [cwd];
  const found = await Promise.all(places.map((place) => workspacesOf([place], own)));
  // What runs outside any checkout may well write to the project.
  const leavesCheckouts = found.some((workspaces) => workspaces.length === 0);
  return [...new Set([...found.flat(), ...(leavesCheckouts ? await workspacesOfProject(project) : [])])];
}

async function ownWorkspace({ project }: Session): Promise<string> {
  return (await workspacesOf([project], [project]))[0] ?? project;
}

function toolCall({ key: id, shell, files }: Call): ToolCall & { id: string } {
  return files ? { id, paths: files.map(({ path }) => path) } : { id, ...shell };
}

function digest({ key }: Call): string {
  return createHash("sha256").update(key).digest("hex").slice(0, 16);
}
