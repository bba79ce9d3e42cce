import type { GitObject, StatusEntry } from "@handrail/git-runner";
import { groupBy, mapFiles } from "../checkout/files.js";
import { within } from "../checkout/paths.js";
import { markReflog, readHead, readStashes } from "../checkout/refs.js";
import type { Ledger } from "../state/ledger.js";
import { readCache, updateCache } from "./cache.js";
import { nextFileTime } from "./clock.js";
import { readNested } from "./nested.js";
import { Reader } from "./reader.js";
import type { Version } from "./version.js";

/** The part of a checkout that a step watches. */
export interface Scope {
  paths: string[];
  /** Whether the caller named the paths, rather than leaving them at the whole workspace. */
  named: boolean;
  leaveOut: string[];
  maxFileBytes: number;
}

/** One file in a snapshot. `head` and `index` are known only in a snapshot that asked git. */
export interface SnapshotFile {
  path: string;
  version: Version;
  head?: GitObject | null;
  index?: GitObject | null;
}

/** A scope at one moment. If it asked git, a path that it does not list is as HEAD has it, or ignored. */
export interface Snapshot {
  askedGit: boolean;
  /** The file system's time in milliseconds. A file that was there before the snapshot is older. */
  clock: number;
  head: string | null;
  reflog: number;
  stashes: string[];
  files: SnapshotFile[];
  /** The ignored files and folders. */
  ignored: string[];
  /** The paths with an unresolved conflict. */
  unmerged: string[];
}

// Enough for `.env` and its kin, without copying a build's output.
const MAX_IGNORED_FILES = 100;
const MAX_IGNORED_BYTES = 64 * 1024;

/** Records a scope. Named files are simply read, without git, unless `askGit` is set. */
export async function takeSnapshot(ledger: Ledger, scope: Scope, askGit: boolean): Promise<Snapshot> {
  const { checkout } = ledger;
  const reflog = await markReflog(checkout);
  const files = scope.named && !askGit ? await readNamed(ledger, scope) : undefined;
  if (files) {
    return {
      askedGit: false,
      clock: await nextFileTime(checkout.state),
      reflog,
      head: await readHead(checkout),
      stashes: [],
      files,
      ignored: [],
      unmerged: [],
    };
  }
  const [{ head, entries }, clock, stashes, old] = await Promise.all([
    checkout.git.statusReport({ paths: scope.paths, ignored: true, signal: checkout.signal }),
    nextFileTime(checkout.state),
    readStashes(checkout),
    readCache(checkout),
  ]);
  const isLeftOut = within(scope.leaveOut);
  const listed = entries.filter((entry) => !isLeftOut(barePath(entry)));
  const reader = new Reader(ledger, scope.maxFileBytes, { entries: old, clock });
  const dirty = groupBy(
    listed.filter(({ kind }) => kind !== "ignored"),
    barePath,
  );
  const ignored = listed.filter(({ kind }) => kind === "ignored");
  const found = [
    ...(await mapFiles(dirty, ([path, group]) => readDirty(ledger, reader, path, group))),
    ...(await readIgnored(reader, scope, ignored)).filter(({ path }) => !dirty.has(path)),
  ];
  await updateCache(checkout, { old, found: reader.found, covers: within(scope.paths) });
  const unmerged = listed.filter(({ kind }) => kind === "unmerged").map(barePath);
  return {
    askedGit: true,
    clock,
    reflog,
    head,
    stashes,
    files: found,
    ignored: ignored.map(barePath),
    unmerged,
  };
}

/** The files that a snapshot lists, by path. */
export function filesOf({ files }: Snapshot): Map<string, SnapshotFile> {
  return new Map(files.map((file) => [file.path, file]));
}

/** Gives up on a folder or a large file: only git can tell cheaply what in those is clean. */
async function readNamed(ledger: Ledger, scope: Scope): Promise<SnapshotFile[] | undefined> {
  const reader = new Reader(ledger, scope.maxFileBytes);
  const stats = await mapFiles(scope.paths, (path) => reader.inspect(path));
  if (stats.some((each) => each && (each.isDirectory() || each.size > scope.maxFileBytes))) return undefined;
  return mapFiles(scope.paths, async (path) => ({ path, version: await reader.read(path) }));
}

/** A path has two entries if it was removed from the index and left on disk. */
async function readDirty(
  ledger: Ledger,
  reader: Reader,
  path: string,
  group: StatusEntry[],
): Promise<SnapshotFile> {
  const { head = null, index = null, worktreeMode } = group.find(({ kind }) => kind !== "untracked") ?? {};
  const isNested = group.some((entry) => entry.submodule || entry.path.endsWith("/"));
  const version = isNested ? await readNested(ledger.checkout, path) : await reader.read(path);
  const isFile = version.kind === "stored" || version.kind === "unread";
  return {
    path,
    head,
    index,
    version: isFile && worktreeMode ? { ...version, gitMode: worktreeMode } : version,
  };
}

async function readIgnored(reader: Reader, scope: Scope, entries: StatusEntry[]): Promise<SnapshotFile[]> {
  const named = new Set(scope.named ? scope.paths.filter(within(entries.map(barePath))) : []);
  const loose = entries
    .map(({ path }) => path)
    .filter((path) => !path.endsWith("/") && !named.has(path))
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_IGNORED_FILES);
  const maxBytes = Math.min(MAX_IGNORED_BYTES, scope.maxFileBytes);
  return mapFiles([...named, ...loose], async (path) => ({
    path,
    version: await reader.read(path, named.has(path) ? undefined : maxBytes),
  }));
}

function barePath({ path }: StatusEntry): string {
  return path.replace(/\/$/, "");
}
