import { lstat, readdir, readFile, readlink } from "node:fs/promises";

/** The most that we read of a command or a script. */
export const MAX_TEXT_BYTES = 1024 * 1024;

/** A file, folder or link, as it is on disk or as the command would have made it. */
export interface Entry {
  kind: "folder" | "file" | "link" | "other" | "absent";
  /** The real path that holds its content. What the command makes from nothing has none. */
  source?: string;
  size?: number;
  /** A link's target, or a file's content once known. */
  text?: string;
  /** The command tries to make it, but may well fail to. */
  doubtful?: boolean;
  /** The children looked up or changed so far. */
  children?: Map<string, Entry>;
}

/** Puts an entry in a folder. False if `parent` is not one. */
export function attach(parent: Entry, name: string, entry: Entry): boolean {
  if (parent.kind !== "folder") return false;
  parent.children ??= new Map();
  parent.children.set(name, entry);
  return true;
}

// Whatever stops us from reading a path would stop the command too, so each failure below reads as "not there".

/** Looks at one real path, without following a last symlink. */
export async function loadEntry(source: string): Promise<Entry> {
  try {
    const stats = await lstat(source);
    if (stats.isSymbolicLink()) return { kind: "link", text: await readlink(source) };
    if (stats.isDirectory()) return { kind: "folder", source };
    return stats.isFile() ? { kind: "file", source, size: stats.size } : { kind: "other" };
  } catch {
    return { kind: "absent" };
  }
}

/** A regular file's text, unless it is unreadable or over the limit. */
export async function loadText({ kind, text, source, size = 0 }: Entry): Promise<string | undefined> {
  if (kind !== "file") return undefined;
  if (text !== undefined || source === undefined || size > MAX_TEXT_BYTES) return text;
  // Files under /proc claim to be empty, and reading some of them never ends.
  return size === 0 ? "" : readFile(source, "utf8").catch(() => undefined);
}

/** The sorted names in a folder. */
export async function loadNames({ kind, source, children }: Entry): Promise<string[]> {
  if (kind !== "folder") return [];
  const names = new Set(source === undefined ? [] : await readdir(source).catch(() => []));
  for (const [name, child] of children ?? []) {
    if (child.kind === "absent") names.delete(name);
    else names.add(name);
  }
  return [...names].sort();
}
