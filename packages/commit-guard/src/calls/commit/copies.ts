import { findCopies, type Original, type Suspect } from "@handrail/worktree-merge";
import { isStep } from "../../attribute/author.js";
import { type FileLog, seqOf, writesOf } from "../../attribute/timeline/events.js";
import type { Content } from "../../attribute/weave/content.js";
import { mapFiles } from "../../checkout/files.js";
import { versionOf } from "../../log/version.js";
import { originalOf, personsVersions, type Traces } from "../../plan/copies.js";
import type { Opened, Survey } from "../survey.js";

const CUT_AND_PASTE_MS = 60 * 60 * 1000;

/** The files that may have held work of the person's for a step to copy, from the entry `since` on. */
export interface Sources {
  files: FileLog[];
  since: number;
  /** By path, for those that agents have touched. It is filled in as they are replayed. */
  traces: Map<string, Traces>;
}

/** Where the new lines of the edited files may have been copied from. */
export function findSources({ timeline, entries }: Survey, edited: FileLog[]): Sources {
  const since = edited.reduce((first, file) => Math.min(first, firstStepIn(file)), Number.POSITIVE_INFINITY);
  const at = entries.find(({ seq }) => seq >= since)?.at ?? 0;
  const all = edited.length > 0 ? [...timeline.files.values()] : [];
  return { files: all.filter((file) => isSource(file, { seq: since, at })), since, traces: new Map() };
}

/** The paths of those suspects that hold a copy of the person's work. */
export async function findCopied(
  { checkout, timeline }: Survey,
  { files, contents }: Opened,
  sources: Sources,
  suspects: Suspect[],
): Promise<Set<string>> {
  if (suspects.length === 0) return new Set();
  const renamed = new Map(files.flatMap(({ path, paths }) => paths.map((each) => [each, path])));
  const originals = await mapFiles(sources.files, async (file) => {
    const [load, head] = [contents.loaderOf(file), await contents.raw(versionOf(file.now.head))];
    const path = renamed.get(file.path) ?? file.path;
    const found: Original[] = [];
    for (const { version, at } of personsVersions(file, sources.since)) {
      const original = originalOf(
        file,
        (await load(version)) as Content,
        head,
        at,
        sources.traces.get(file.path),
      );
      if (original) found.push({ ...original, path, isGone: original.isGone && path === file.path });
    }
    return found;
  });
  return new Set(await findCopies({ git: checkout.git, head: timeline.head }, suspects, originals.flat()));
}

function firstStepIn({ events }: FileLog): number {
  const first = events.find((event) => event.type === "change" && isStep(event.author)) ?? events[0];
  return first ? seqOf(first) : 0;
}

/** One step may cut the person's work out of a file, and a later one paste it. */
function isSource(file: FileLog, since: { seq: number; at: number }): boolean {
  const last = writesOf(file).at(-1)?.author;
  const wasCut = last?.kind === "agent" && last.at > since.at - CUT_AND_PASTE_MS;
  const isRecent = !file.now.isUnlisted || wasCut || (last?.seq ?? 0) >= since.seq;
  return isRecent && personsVersions(file, since.seq).length > 0;
}
