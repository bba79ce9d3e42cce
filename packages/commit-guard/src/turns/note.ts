import { appendFile, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { currentOwner, type Owner, ownerStatus } from "@handrail/durable-file";
import type { Checkout } from "../checkout/checkout.js";
import { ifPresent, readText } from "../checkout/files.js";
import { readChildren } from "./lineage.js";

/** Tells other processes who holds a turn. On disk it is a line of JSON, then a line for each outsider. */
export interface Note {
  turn: string;
  holder: Owner;
  /** The holder's children that it did not start inside the turn. */
  outsiders: number[];
}

/** The name, without its ending, of the lock and the note for the turns inside `parent`, or for the outermost. */
export function turnPath({ gitDir }: Checkout, parent: string | undefined): string {
  return join(gitDir, parent ? `handrail-turn-${parent}` : "handrail-turn");
}

/** Writes the note for a turn whose lock is held. */
export async function postNote(
  path: string,
  turn: string,
): Promise<{ addOutsider(pid: number): void; remove(): Promise<void> }> {
  const file = `${path}.note`;
  const [holder, outsiders] = await Promise.all([currentOwner(), readChildren()]);
  const lines = [JSON.stringify({ version: 1, turn, holder }), ...outsiders];
  await writeFile(file, `${lines.join("\n")}\n`, { mode: 0o600 });
  let writing: Promise<void> = Promise.resolve();
  return {
    addOutsider(pid) {
      // A child that is missing from the list joins the turn rather than waits. That is no reason to fail the step.
      writing = writing.then(() => appendFile(file, `${pid}\n`)).catch(() => {});
    },
    remove: () => writing.then(() => ifPresent(unlink(file))),
  };
}

/** The note of the turn that is held at `path`, if one is. */
export async function readNote(path: string): Promise<Note | undefined> {
  const [first = "", ...rest] = (await readText(`${path}.note`))?.split("\n") ?? [];
  // Without its line ending the note is still being written, and nothing has started inside the turn.
  if (rest.length === 0 || !first.startsWith('{"version":1,')) return undefined;
  const note: Note = { ...JSON.parse(first), outsiders: rest.map(Number) };
  return (await ownerStatus(note.holder)) === "dead" ? undefined : note;
}
