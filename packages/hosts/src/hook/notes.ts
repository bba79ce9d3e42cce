import { appendFile, mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { stateFolder, unlessMissing } from "@handrail/basics";

/** What one hook leaves for the later hooks of its conversation. None holds a prompt, a command or a file's text. */
export type Note =
  | { type: "turn"; by: "start" | "prompt" | "stop"; folder: string; model?: string }
  | { type: "workspace"; path: string }
  | { type: "began"; call: string; callsHandrail: boolean; model?: string }
  | { type: "asked" }
  | { type: "ended"; call: string }
  | { type: "told"; what: string; by: number }
  | { type: "failed"; message: string; folder: string };

/** One conversation of one host. */
export interface Conversation {
  host: string;
  id: string;
}

const VERSION = 1;
const KEPT_MS = 30 * 24 * 3_600_000;

// Hooks run side by side and must start fast, and a lost note costs no work. So these files are appended to without
// a lock or a sync, and a hook goes on without them where they cannot be read or written.

/** A conversation's notes, the oldest first. */
export async function readNotes(conversation: Conversation): Promise<(Note & { at: number })[]> {
  const lines = await readFile(pathOf(conversation), "utf8").catch(() => "");
  return lines.split("\n").flatMap((line) => {
    try {
      const note = JSON.parse(line) as Note & { version: number; at: number };
      return note.version === VERSION ? note : [];
    } catch {
      return [];
    }
  });
}

/** Adds to a conversation's notes, and says whether that worked. */
export async function addNotes(conversation: Conversation, ...notes: Note[]): Promise<boolean> {
  const path = pathOf(conversation);
  const lines = notes.map((note) => `${JSON.stringify({ version: VERSION, at: Date.now(), ...note })}\n`);
  const append = (): Promise<void> => appendFile(path, lines.join(""), { mode: 0o600 });
  return append()
    .catch(() => mkdir(dirname(path), { recursive: true, mode: 0o700 }).then(append))
    .then(
      () => true,
      () => false,
    );
}

/** A host's conversations, the one with the latest note first. */
export async function listConversations(host: string): Promise<(Conversation & { at: number })[]> {
  const names = await readdir(stateFolder("hosts", host)).catch(() => []);
  const found = await Promise.all(
    names.map(async (name) => {
      const id = /^((?:[\w.!~*'()-]|%[0-9A-F]{2})+)\.jsonl$/.exec(name)?.[1];
      const stats = await unlessMissing(stat(stateFolder("hosts", host, name)));
      return id && stats ? { host, id: decodeURIComponent(id), at: stats.mtimeMs } : [];
    }),
  );
  return found.flat().sort((first, second) => second.at - first.at);
}

/** Drops the notes of conversations that ended long ago. */
export async function dropOldNotes(host: string): Promise<void> {
  const old = (await listConversations(host)).filter(({ at }) => at < Date.now() - KEPT_MS);
  await Promise.allSettled(old.map((conversation) => rm(pathOf(conversation))));
}

/** The calls that have begun and not ended, each with whether the person was asked since. */
export function openCalls(notes: Note[]): Map<string, { callsHandrail: boolean; asked: boolean }> {
  const open = new Map<string, { callsHandrail: boolean; asked: boolean }>();
  for (const note of notes) {
    if (note.type === "began") open.set(note.call, { callsHandrail: note.callsHandrail, asked: false });
    else if (note.type === "ended") open.delete(note.call);
    else if (note.type === "asked") for (const call of open.values()) call.asked = true;
  }
  return open;
}

/** The workspaces that a conversation has been recorded in. */
export function workspacesIn(notes: Note[]): string[] {
  return [...new Set(notes.flatMap((note) => (note.type === "workspace" ? note.path : [])))];
}

/** Where the agent was started for its latest turn. */
export function folderIn(notes: Note[]): string | undefined {
  return notes.findLast((note) => note.type === "turn")?.folder;
}

function pathOf({ host, id }: Conversation): string {
  return stateFolder("hosts", host, `${encodeURIComponent(id)}.jsonl`);
}
