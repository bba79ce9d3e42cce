import { appendFile, unlink, writeFile } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import { currentOwner, ownerStatus, type Owner as Process } from "@handrail/durable-file";
import { readText } from "../checkout/files.js";
import type { Holder } from "../options.js";
import { readChildren } from "./lineage.js";

/** Tells other processes who holds a lock. On disk it is a line of JSON, then a line for each outsider. */
export interface Note {
  /** Names this one holding. */
  lock: string;
  holder: Holder & { lane: string };
  process: Process;
  /** The holder's children that it did not start inside the lock. */
  outsiders: number[];
}

/** Writes the note for a lock that is held. */
export async function postNote(
  path: string,
  note: Pick<Note, "lock" | "holder">,
): Promise<{ addOutsider(pid: number): void; remove(): Promise<void> }> {
  const file = `${path}.note`;
  const [process, outsiders] = await Promise.all([currentOwner(), readChildren()]);
  const lines = [JSON.stringify({ version: 2, ...note, process }), ...outsiders];
  await writeFile(file, `${lines.join("\n")}\n`, { mode: 0o600 });
  let writing: Promise<void> = Promise.resolve();
  return {
    addOutsider(pid) {
      // A child that is missing from the list joins the step rather than waits. That is no reason to fail the step.
      writing = writing.then(() => appendFile(file, `${pid}\n`)).catch(() => {});
    },
    remove: () => writing.then(() => unlessMissing(unlink(file))),
  };
}

/** The note of the lock at `path`, if that is held. */
export async function readNote(path: string): Promise<Note | undefined> {
  const [first = "", ...rest] = (await readText(`${path}.note`))?.split("\n") ?? [];
  // Without its line ending the note is still being written, and nothing has started inside the lock.
  if (rest.length === 0 || !first.startsWith('{"version":2,')) return undefined;
  const note: Note = { ...JSON.parse(first), outsiders: rest.map(Number) };
  return (await ownerStatus(note.process)) === "dead" ? undefined : note;
}
