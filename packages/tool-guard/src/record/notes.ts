// What the guard remembers between processes. It lies outside every checkout, since a command may remove `.git`.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { stateFolder, tolerate, unlessMissing } from "@handrail/basics";

/** What `before` leaves for the `after` of a command. */
export interface CallNote {
  gitDir: string;
  /** When that folder was made, where the system knows. */
  bornAt?: number;
  /** The person's files that the command was allowed to discard. */
  discarded: string[];
}

const VERSION = 1;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
/** A home that cannot be written to costs a notice or a needless refusal, and must not stop the agent. */
const UNWRITABLE = ["EACCES", "EPERM", "EROFS", "ENOSPC", "ENOENT", "ENOTDIR"];

/** A short name that stands for these texts. */
export function digest(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 32);
}

function noteFile(id: string, name: string): string {
  return stateFolder("tool-guard", digest(id), `${name}.json`);
}

async function removeIdleAgents(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const stats = await unlessMissing(stat(join(folder, name)));
    if (stats && Date.now() - stats.mtimeMs > KEEP_MS)
      await rm(join(folder, name), { recursive: true, force: true });
  }
}

async function write(file: string, data: object, flag: "w" | "wx"): Promise<void> {
  const isNewAgent = await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, JSON.stringify({ version: VERSION, ...data }), { flag, mode: 0o600 });
  if (isNewAgent) await removeIdleAgents(dirname(dirname(file)));
}

/** Notes, once, when the agent first ran a command that could make a repository. */
export async function noteStart(id: string): Promise<void> {
  await tolerate(write(noteFile(id, "start"), {}, "wx"), "EEXIST", ...UNWRITABLE);
}

/** Whether a file or folder has come into being since {@link noteStart}. */
export async function isMadeSinceStart(id: string, path: string): Promise<boolean> {
  const [start, made] = await Promise.all(
    [noteFile(id, "start"), path].map((each) => tolerate(stat(each), ...UNWRITABLE)),
  );
  if (!start || !made || made.birthtimeMs < start.mtimeMs) return false;
  // Where the system keeps no birth times, Node gives that of the last change, for every file.
  const witnesses = [made, await stat(parse(path).root)];
  return witnesses.some(({ birthtimeMs, ctimeMs }) => birthtimeMs !== ctimeMs);
}

/** Stores a call's note, for {@link takeNote}. */
export async function leaveNote(
  id: string,
  callId: string,
  workspace: string,
  note: CallNote,
): Promise<void> {
  await tolerate(write(noteFile(id, digest(callId, workspace)), note, "w"), ...UNWRITABLE);
}

/** Reads and removes a call's note. One that a crash has cut short, or that a newer version wrote, counts as none. */
export async function takeNote(id: string, callId: string, workspace: string): Promise<CallNote | undefined> {
  const file = noteFile(id, digest(callId, workspace));
  const text = await tolerate(readFile(file, "utf8"), ...UNWRITABLE);
  if (text === undefined) return undefined;
  await rm(file, { force: true });
  try {
    const note = JSON.parse(text);
    return note.version === VERSION ? note : undefined;
  } catch {
    return undefined;
  }
}
