import { readdir } from "node:fs/promises";
import { tolerate } from "@handrail/basics";
import { onDisk, within } from "../checkout/paths.js";
import type { Log } from "../log/log.js";
import type { Reader } from "./reader.js";

// Enough for `.env` and its kin, without copying a build's output.
const MAX_UNNAMED_FILES = 100;
const MAX_UNNAMED_BYTES = 64 * 1024;
/** Of the ignored folders that one step names. */
const MAX_NAMED_FILES = 1000;

/** Which ignored files to read, each with its limit in bytes. `entries` are git's, where a folder ends in "/". */
export async function chooseIgnored(
  { checkout, fold }: Log,
  reader: Reader,
  entries: string[],
  names: string[],
): Promise<Map<string, number>> {
  const chosen = new Map<string, number>();
  const files = entries.filter((path) => !path.endsWith("/")).sort((a, b) => a.length - b.length);
  for (const path of files.slice(0, MAX_UNNAMED_FILES)) {
    // What a step has named once stays in sight, or its next change would hide that step's.
    const wasStored = fold.files.get(path)?.disk.kind === "stored";
    chosen.set(
      path,
      Math.min(wasStored ? Number.POSITIVE_INFINITY : MAX_UNNAMED_BYTES, checkout.maxFileBytes),
    );
  }
  const bare = entries.map((path) => path.replace(/\/$/, ""));
  // To name the whole workspace, as `prettier .` does, names no ignored data.
  const inside = names.filter((name) => name !== checkout.prefix && name !== ".");
  let room = MAX_NAMED_FILES;
  for (const path of new Set([...names.filter(within(bare)), ...bare.filter(within(inside))])) {
    const isFolder = (await reader.inspect(path))?.isDirectory();
    const found = isFolder ? await listFiles(checkout.root, path, room) : [path];
    for (const file of found) chosen.set(file, checkout.maxFileBytes);
    if (isFolder) room -= found.length;
  }
  return chosen;
}

/** All the files below a folder, or none if there are more than `most`. */
async function listFiles(root: string, folder: string, most: number): Promise<string[]> {
  const files: string[] = [];
  const folders = [folder];
  for (const each of folders) {
    const listing = readdir(onDisk(root, each), { withFileTypes: true });
    for (const entry of (await tolerate(listing, "ENOENT", "ENOTDIR", "EACCES")) ?? [])
      if (entry.name !== ".git") (entry.isDirectory() ? folders : files).push(`${each}/${entry.name}`);
    if (files.length > most || folders.length > most) return [];
  }
  return files;
}
