import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, readFile, readlink, stat } from "node:fs/promises";
import { decodeText } from "@handrail/basics/text";
import { readFields } from "./fields.js";
import { findFiles, ifOutOfReach, type Place, type Search } from "./find-files.js";

const BATCH = 32;
// A stream costs more than reading a small file does.
const STREAM_FROM_BYTES = 2 ** 20;
// The coarsest file clocks tick every 2 s. Within a tick, a file can change and keep its stamp.
const TICK_MS = 2000;

/** The protected part of one file. */
export interface FileState {
  /** Differs if the content, the kind of file, its link target or its executable bit does. */
  content: string;
  /** Differs after any write, also of the same content. It rests on the change time, which no program can set. */
  stamp: string;
  /** The stamp is old enough to vouch for the content. */
  settled: boolean;
  /** Only some fields of the file are protected. */
  partial: boolean;
  /** The files that its protected scripts run, as globs relative to its folder. */
  runs?: string[];
}

/** The protected files at one moment, by path. */
export type Snapshot = Map<string, FileState>;

/** Reads the protected files. One that has not been written since `earlier` is not read again. */
export async function takeSnapshot(
  search: Search,
  earlier: Snapshot,
  signal: AbortSignal,
): Promise<Snapshot> {
  const snapshot: Snapshot = new Map();
  if (search.patterns.isEmpty) return snapshot;
  const wanted: [Place, "whole" | string[]][] = [];
  for await (const place of findFiles(search, signal)) {
    const part = search.patterns.select(place.path);
    if (part.length > 0) wanted.push([place, part]);
  }
  while (wanted.length > 0) {
    signal.throwIfAborted();
    const reads = wanted.splice(-BATCH).map(async ([place, part]) => {
      const state = await readState(place, part, earlier.get(place.path), signal).catch(ifOutOfReach);
      if (state) snapshot.set(place.path, state);
    });
    await Promise.all(reads);
  }
  return snapshot;
}

async function readState(
  { path, bytes: file }: Place,
  part: "whole" | string[],
  earlier: FileState | undefined,
  signal: AbortSignal,
): Promise<FileState | undefined> {
  const own = await lstat(file);
  const link = own.isSymbolicLink() ? await readlink(file) : "";
  const target = (link && (await stat(file).catch(ifOutOfReach))) || own;
  const stamp = [own.ctimeMs, target.ino, target.size, target.ctimeMs].join();
  if (earlier?.settled && earlier.stamp === stamp) return earlier;

  const known = {
    stamp,
    settled: Date.now() - Math.max(own.ctimeMs, target.ctimeMs) > TICK_MS,
    partial: part !== "whole",
  };
  // Opening a FIFO or a device could block for ever.
  if (!target.isFile()) return { ...known, content: `not a file: ${link}` };
  if (part === "whole")
    return { ...known, content: [link, target.mode & 0o100, await hash(file, target.size, signal)].join() };
  const { content, runs } = readFields(path, decodeText(await readFile(file)), part);
  return content === undefined ? undefined : { ...known, content, runs };
}

async function hash(file: Buffer, size: number, signal: AbortSignal): Promise<string> {
  const digest = createHash("sha256");
  for await (const chunk of size < STREAM_FROM_BYTES ? [await readFile(file)] : createReadStream(file)) {
    signal.throwIfAborted();
    digest.update(chunk);
  }
  return digest.digest("hex");
}
