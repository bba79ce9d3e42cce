import { isUtf8 } from "node:buffer";
import { access, constants, lstat, readFile, rmdir, stat, unlink } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { writeFileAtomic } from "@handrail/durable-file";
import { UnreadableSettings } from "./parse-settings.js";

/** A host's settings as they are on disk. */
export interface SettingsFile {
  path: string;
  /** Null if there is no such file. A byte order mark is part of it. */
  text: string | null;
  /** One in which `text` gives back the same bytes. */
  encoding: "utf8" | "utf16le" | "latin1";
}

const MAX_BYTES = 4 * 1024 * 1024;

/** Reads the file, however an editor saved it. */
export async function readSettingsFile(path: string): Promise<SettingsFile> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!stats) return { path, text: null, encoding: "utf8" };
  if (!stats.isFile()) throw new UnreadableSettings("is not a regular file");
  if (stats.size > MAX_BYTES) throw new UnreadableSettings(`is over ${MAX_BYTES / 1024 / 1024} MiB`);
  const bytes = await readFile(path);
  const encoding = encodingOf(bytes);
  return { path, text: bytes.toString(encoding), encoding };
}

function encodingOf(bytes: Buffer): SettingsFile["encoding"] {
  if (bytes[0] === 0xfe && bytes[1] === 0xff) throw new UnreadableSettings("is big-endian UTF-16, not UTF-8");
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

/** Replaces the file's text. Null removes the file. */
export async function writeSettingsFile(file: SettingsFile, text: string | null): Promise<void> {
  // Renaming over a read-only file would succeed.
  if (file.text !== null) await access(file.path, constants.W_OK);
  if (text !== null || (await lstat(file.path)).isSymbolicLink()) {
    return writeFileAtomic(file.path, Buffer.from(text ?? "{}\n", text === null ? "utf8" : file.encoding));
  }
  await unlink(file.path);
}

/** Removes the host's own folder, such as `.claude`, if the file was in one and it is empty. */
export async function removeHostFolder(file: SettingsFile, usualPath: string): Promise<void> {
  const folder = dirname(file.path);
  // A folder that holds other files stays.
  if (basename(folder) === dirname(usualPath)) await rmdir(folder).catch(() => {});
}
