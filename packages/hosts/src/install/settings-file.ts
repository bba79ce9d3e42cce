import { access, constants, lstat, readFile, stat, unlink } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import { writeFileAtomic } from "@handrail/durable-file";
import { UnreadableSettings } from "./parse-settings.js";

/** A host's settings as they are on disk. */
export interface SettingsFile {
  path: string;
  /** Null if there is no such file. A byte order mark is part of it. */
  text: string | null;
  bytes: Buffer;
}

const MAX_BYTES = 4 * 1024 * 1024;
const NOT_ASCII = /[\u0080-\uffff]+/g;

/** Reads the file, however an editor saved it. */
export async function readSettingsFile(path: string): Promise<SettingsFile> {
  const stats = await unlessMissing(stat(path));
  if (!stats) return { path, text: null, bytes: Buffer.alloc(0) };
  if (!stats.isFile()) throw new UnreadableSettings("is not a regular file");
  if (stats.size > MAX_BYTES) throw new UnreadableSettings(`is over ${MAX_BYTES / 1024 / 1024} MiB`);
  const bytes = await readFile(path);
  const mark = /^(efbbbf|fffe|feff)/.test(bytes.toString("hex", 0, 3)) ? "\ufeff" : "";
  const file = { path, text: mark + decodeText(bytes), bytes };
  if (!encodeLike(file, file.text).equals(bytes)) throw new UnreadableSettings("is damaged UTF-16");
  return file;
}

/** Replaces the file's text. Null removes the file. */
export async function writeSettingsFile(file: SettingsFile, text: string | null): Promise<void> {
  // Renaming over a read-only file would succeed.
  if (file.text !== null) await access(file.path, constants.W_OK);
  if (text !== null) return writeFileAtomic(file.path, encodeLike(file, text));
  if ((await lstat(file.path)).isSymbolicLink()) return writeFileAtomic(file.path, "{}\n");
  await unlink(file.path);
}

/** The bytes of an edited text. What is not ASCII gets back the bytes that it came from, whether or not they decoded. */
function encodeLike({ bytes, text: original }: SettingsFile, text: string): Buffer {
  const mark = bytes.toString("hex", 0, 2);
  if (mark === "fffe") return Buffer.from(text, "utf16le");
  if (mark === "feff") return Buffer.from(text, "utf16le").swap16();
  const asBytes = (run: string): string => Buffer.from(run).toString("latin1");
  const [decoded, stored] = [original ?? "", bytes.toString("latin1")].map(
    (each): string[] => each.match(NOT_ASCII) ?? [],
  );
  let next = 0;
  const restored = text.replace(NOT_ASCII, (run) => {
    const at = decoded?.indexOf(run, next) ?? -1;
    if (at !== -1) next = at + 1;
    return stored?.[at] ?? asBytes(run);
  });
  return Buffer.from(restored, "latin1");
}
