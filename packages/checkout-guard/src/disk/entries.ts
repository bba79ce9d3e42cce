import { lstat, readdir, readFile, readlink, realpath } from "node:fs/promises";
import { basename } from "node:path";
import { foldName, IGNORES_CASE, ON_WINDOWS, toSystem, toWalk } from "./paths.js";
import { isAboveShare, toWindows } from "./windows.js";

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
  /** The first name in `children` with each folded spelling. */
  spellings?: Map<string, string>;
}

/** Puts an entry in a folder. False if `parent` is not one. */
export function attach(parent: Entry, name: string, entry: Entry): boolean {
  if (parent.kind !== "folder") return false;
  parent.children ??= new Map();
  parent.children.set(name, entry);
  parent.spellings ??= new Map();
  if (!parent.spellings.has(foldName(name))) parent.spellings.set(foldName(name), name);
  return true;
}

/** The other spelling under which a folder may know a name. `.git` is always known so, since it is told by its name. */
export function otherSpelling(parent: Entry, name: string): string | undefined {
  const folded = foldName(name);
  const other = folded === ".git" ? folded : parent.spellings?.get(folded);
  return other === name ? undefined : other;
}

/** Whether two spellings name one entry of a folder: its disk finds both, and lists only one. */
export async function isOneEntry({ source }: Entry, a: string, b: string): Promise<boolean> {
  const found =
    source === undefined
      ? []
      : await Promise.all([a, b].map((name) => loadEntry(`${source}/${name}`.replace("//", "/"))));
  const count = found.filter(({ kind }) => kind !== "absent").length;
  // What the command itself makes cannot be asked about.
  if (count < 2 || source === undefined) return count === 0 && IGNORES_CASE;
  const names = await loadNames({ kind: "folder", source });
  return !names.includes(a) || !names.includes(b);
}

// Whatever stops us from reading a path would stop the command too, so each failure below reads as "not there".

/** Looks at one real path, without following a last symlink. */
export async function loadEntry(source: string): Promise<Entry> {
  if (ON_WINDOWS && !toWindows(source))
    return isAboveShare(source) ? { kind: "folder", source } : { kind: "absent" };
  const path = toSystem(source);
  try {
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) return { kind: "link", text: toWalk(await readlink(path)) };
    // A short name, such as PROGRA~1, leads to the long one as a link would.
    const long = ON_WINDOWS && /~\d[^/]*$/.test(source) ? basename(await realpath(path)) : undefined;
    if (long && long !== basename(path)) return { kind: "link", text: long };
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
  return size === 0 ? "" : readFile(toSystem(source)).then(toText, () => undefined);
}

/** Windows PowerShell writes its scripts in UTF-16. A general decoder would slow down the start of every hook. */
function toText(bytes: Buffer): string {
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}

/** The sorted names in a folder. */
export async function loadNames({ kind, source, children }: Entry): Promise<string[]> {
  if (kind !== "folder") return [];
  const names = new Set(source === undefined ? [] : await readdir(toSystem(source)).catch(() => []));
  for (const [name, child] of children ?? []) {
    if (child.kind === "absent") names.delete(name);
    else names.add(name);
  }
  return [...names].sort();
}
