import { hashFile, readText } from "../files/read.js";
import type { FoundFile } from "../files/snapshot.js";
import { readFields } from "./fields.js";

const EXECUTABLE = 0o100;

/** What is protected of one file. */
export interface ProtectedPart {
  /** Differs if the content, the kind of file, its link target or its executable bit does. */
  content: string;
  /** Only some fields of the file are protected. */
  partial: boolean;
  /** The files that its protected scripts run, as globs relative to its folder. */
  runs?: string[];
}

/** Reads all of a file or some of its fields, in a form to compare. Undefined if it has none of the fields. */
export async function readProtectedPart(
  { path, bytes, link, stats }: FoundFile,
  part: "whole" | string[],
  signal: AbortSignal,
): Promise<ProtectedPart | undefined> {
  const partial = part !== "whole";
  // Opening a FIFO or a device could block for ever.
  if (!stats.isFile()) return { partial, content: `not a file: ${link}` };
  if (!partial) {
    return { partial, content: [link, stats.mode & EXECUTABLE, await hashFile(bytes, stats, signal)].join() };
  }
  const { content, runs } = readFields(path, await readText(bytes), part);
  return content === undefined ? undefined : { partial, content, runs };
}
