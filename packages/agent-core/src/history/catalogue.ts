import { randomBytes } from "node:crypto";
import { isInside } from "@handrail/basics";
import { SetupError } from "../settings/setup-error.js";
import type { SessionMeta, SessionStore } from "./session.js";

/** A stored conversation. */
export interface SessionSummary {
  id: string;
  title: string;
  updatedAt: Date;
}

/** Short enough to type. */
export function newSessionId(): string {
  return randomBytes(4).toString("hex");
}

/** The person's conversations in a workspace that have had a prompt, the newest first. */
export async function listSessions(store: SessionStore, workspace: string): Promise<SessionSummary[]> {
  return (await storedIn(store, workspace)).flatMap(({ id, meta: { title }, updatedAt }) =>
    title ? [{ id, title, updatedAt }] : [],
  );
}

/** What is stored of a workspace's conversations, the newest first. Those of background runs are left out. */
export async function storedIn(
  store: SessionStore,
  workspace: string,
): Promise<{ id: string; meta: SessionMeta; updatedAt: Date }[]> {
  // A state directory in the workspace moves with it, so the stored paths say nothing there.
  const allOurs = isInside(workspace, store.rootDir);
  return (await store.list()).flatMap(({ id, meta, updatedAt }) =>
    meta && !meta.runId && (allOurs || meta.workspace === workspace) ? [{ id, meta, updatedAt }] : [],
  );
}

/** The one id that `text` is, or starts. Throws a SetupError. */
export async function findSession(store: SessionStore, text: string): Promise<string> {
  const ids = (await store.list()).map(({ id }) => id);
  const [id, ...others] = ids.includes(text)
    ? [text]
    : ids.filter((known) => text !== "" && known.startsWith(text));
  if (id === undefined) throw new SetupError(`There is no session "${text}" in ${store.sessionsDir}.`);
  if (others.length > 0)
    throw new SetupError(`"${text}" starts ${others.length + 1} session ids. Give more of it.`);
  return id;
}
