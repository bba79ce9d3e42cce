import type { FileVersion, RestoreResult } from "@handrail/commit-guard";
import type { Answer, Desk } from "../desk.js";
import { columns, lines } from "../wording/lines.js";
import { hasSeveralAgents, ownerOf } from "../wording/status.js";
import { count, showTime } from "../wording/text.js";

const NO_VERSION = "The log holds no version of that file.";

/** The contents of a file that the log holds, the latest first. */
export async function listVersions(desk: Desk, path: string): Promise<Answer<{ versions: FileVersion[] }>> {
  const versions = await desk.guard.versions(path, desk.call);
  const named = hasSeveralAgents(versions);
  const rows = versions
    .toReversed()
    .map(({ version, at, size, current, turn, ...share }) => [
      String(version),
      showTime(at),
      ownerOf({ ...share, turns: turn === undefined ? [] : [turn] }, desk, named),
      count(size, "byte"),
      current ? "now" : "",
    ]);
  const advice = `${desk.prefix}restore PATH --version N brings one back.`;
  return { data: { versions }, lines: rows.length > 0 ? lines(columns(rows), advice) : lines(NO_VERSION) };
}

/** Brings back one version of a file, by default the latest that it does not hold now. */
export async function restore(
  desk: Desk,
  path: string,
  wanted?: number,
): Promise<Answer<RestoreResult & { version: number }>> {
  const { guard, call, prefix } = desk;
  const versions = await guard.versions(path, call);
  const version = versions.findLast((each) =>
    wanted === undefined ? !each.current : each.version === wanted,
  )?.version;
  if (version === undefined) {
    const missing = `That file has no ${wanted === undefined ? "other version" : `version ${wanted}`}. ${prefix}restore PATH --list shows its versions.`;
    throw new RangeError(versions.length > 0 ? missing : NO_VERSION);
  }
  const result = await guard.restore(path, version, call);
  const words = {
    restored: `Restored version ${version}. What it replaced is among the versions too: ${prefix}restore PATH --list.`,
    nothing: `The file holds version ${version} already.`,
    conflict:
      "Nothing was changed: a folder is in the file's place, or what it holds now is too large to keep.",
  };
  return {
    data: { ...result, version },
    lines: lines(words[result.status]),
    failed: result.status === "conflict",
  };
}
