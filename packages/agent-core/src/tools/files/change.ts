import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { tolerate } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import { writeFileAtomic } from "@handrail/durable-file";
import { structuredPatch } from "diff";
import { Refusal, requireApproval, type ToolContext, type ToolResult } from "../tool.js";
import { isBinary } from "./encoding.js";
import { fileSize } from "./lines.js";
import type { SeenLines } from "./seen.js";
import type { Location, Workspace } from "./workspace.js";

/** What the tools that write files need. */
export interface FileHost {
  workspace: Workspace;
  seen: SeenLines;
  /** Whether `/undo` could take back a change. */
  canUndo(): Promise<boolean>;
}

/** A file's content, as it is stored and as it is shown. */
interface Version {
  bytes: Buffer;
  text: string;
}

interface Change {
  tool: string;
  file: Location;
  before: Version | undefined;
  after: Version;
}

/** The commit guard keeps no copy of a larger file, so an edit to one could not be undone. */
const MAX_BYTES = 8 * 1024 * 1024;
const CHANGED_LINES_TO_DIFF = 1000;

/** A file's bytes along with the text that a diff shows for them. */
export function versionOf(bytes: Buffer): Version {
  return { bytes, text: isBinary(bytes) ? "[binary]\n" : decodeText(bytes) };
}

/** The bytes of a file that is about to be changed, or undefined if there is none. */
export async function readCurrent(file: Location): Promise<Buffer | undefined> {
  const size = await tolerate(fileSize(file), "ENOENT");
  if (size === undefined) return undefined;
  if (size > MAX_BYTES) throw new Error(`${file.path} is over 8 MiB, too large to edit. Use a command.`);
  return tolerate(readFile(file.absolute), "ENOENT");
}

/** Writes a planned change as a commit-guard step. It asks first where there is no undo. */
export async function applyChange(change: Change, host: FileHost, context: ToolContext): Promise<ToolResult> {
  const { tool, file, before, after } = change;
  if (before?.bytes.equals(after.bytes)) {
    return { status: "ok", output: `${file.path} already has this content.`, summary: "no change" };
  }
  if (await context.forbids?.(file.absolute, after.bytes)) {
    throw new Refusal(
      `${file.path} is protected during this repair, as part of the check. Nothing was written. Fix the code that it checks; changing it by a command would fail the repair.`,
      "protected from the repair",
    );
  }
  const { diff, size } = compare(change);
  if (!(await host.canUndo())) {
    const description = `${before ? "Change" : "Create"} ${file.path}`;
    await requireApproval({ tool, kind: "edit", description, diff }, context);
  }
  await context.step(() => write(change, host.workspace), { paths: [file.path] });
  const output = `${before ? "Changed" : "Created"} ${file.path} (${size}).`;
  return { status: "ok", output, summary: before ? size : `created, ${size}`, diff, changed: [file.path] };
}

/** The person had time to act while we waited for their answer or for our turn, so it looks again. */
async function write({ file, before, after }: Change, workspace: Workspace): Promise<void> {
  const { absolute } = await workspace.locateForWriting(file.path);
  const current = await readCurrent(file);
  const isAsPlanned = before ? current?.equals(before.bytes) : current === undefined;
  if (absolute !== file.absolute || !isAsPlanned) {
    throw new Error(
      `${file.path} was changed by someone else just now, so nothing was written. Read it again.`,
    );
  }
  // writeFileAtomic would make the folders private.
  await mkdir(dirname(absolute), { recursive: true });
  await writeFileAtomic(absolute, after.bytes, { overwrite: before !== undefined });
}

function compare({ file, before, after }: Change): { diff?: string; size: string } {
  const options = { context: 3, maxEditLength: CHANGED_LINES_TO_DIFF };
  const patch = structuredPatch("", "", before?.text ?? "", after.text, "", "", options);
  if (!patch) return { size: `${after.bytes.length} bytes` };
  const lines = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines ? oldStart : oldStart - 1},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@`,
    ...lines,
  ]);
  const [added, removed] = ["+", "-"].map((sign) => lines.filter((line) => line.startsWith(sign)).length);
  const header = [`--- ${before ? `a/${file.path}` : "/dev/null"}`, `+++ b/${file.path}`];
  return { diff: `${[...header, ...lines].join("\n")}\n`, size: `+${added} -${removed}` };
}
