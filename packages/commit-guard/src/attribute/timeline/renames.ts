import { type NamedContent, pairRenames } from "@handrail/worktree-merge";
import { groupBy, mapFiles } from "../../checkout/files.js";
import type { Version } from "../../log/version.js";
import { type Author, partyOf } from "../author.js";
import { type FileLog, type Timeline, writesOf } from "./events.js";
import { join } from "./join-names.js";

/** A file that went away or appeared, with what it held. */
export interface Move {
  file: FileLog;
  version: Version;
  author: Author;
}

/** Files that one hand took away and others that it made, between two looks with git. */
interface Exchange {
  gone: Move[];
  born: Move[];
}

/** The exchanges that may hide the renaming of one of `files` which another hand has edited. */
export function findExchanges({ files: all, looks }: Timeline, files: FileLog[]): Exchange[] {
  const isWanted = new Set(files);
  const moves = [...all.values()].flatMap((file) =>
    writesOf(file).flatMap(({ from, disk, author }) => {
      const isGone = disk.kind === "absent";
      if (!from || isGone === (from.kind === "absent") || file.now.isIgnored) return [];
      return { file, version: isGone ? from : disk, author, isGone };
    }),
  );
  if (!moves.some(({ isGone }) => isGone)) return [];
  const lookAfter = new Map<number, number>();
  for (const { author } of moves)
    if (!lookAfter.has(author.seq))
      lookAfter.set(
        author.seq,
        looks.findIndex((seq) => seq >= author.seq),
      );
  return [
    ...groupBy(moves, ({ author }) => `${lookAfter.get(author.seq)} ${handOf(author)}`).values(),
  ].flatMap((group) => {
    const [gone, born] = [group.filter(({ isGone }) => isGone), group.filter(({ isGone }) => !isGone)];
    const matters = ({ file, author }: Move): boolean =>
      (isWanted.has(file) || group.some((each) => isWanted.has(each.file))) &&
      writesOf(file).some((write) => handOf(write.author) !== handOf(author));
    return gone.length > 0 && born.length > 0 && group.some(matters) ? { gone, born } : [];
  });
}

/** Those files that are edited, or that an edited one may have been renamed to or from. */
export function withNamesakes(
  timeline: Timeline,
  among: FileLog[],
  isEdited: (file: FileLog) => boolean,
): FileLog[] {
  const groups = findExchanges(timeline, among).map(({ gone, born }) =>
    [...gone, ...born].map(({ file }) => file),
  );
  const related = new Set(groups.filter((files) => files.some(isEdited)).flat());
  return among.filter((file) => isEdited(file) || related.has(file));
}

function handOf(author: Author): string {
  return `${partyOf(author)} ${author.claims[0]?.turn}`;
}

/** Joins the logs of the names that one file has had. Gives the joined log for each such name. */
export async function joinRenamed(
  exchanges: Exchange[],
  read: (path: string, version: Version) => Promise<Buffer | undefined>,
): Promise<Map<string, FileLog>> {
  const families = new Map<FileLog, Set<FileLog>>();
  const contentsOf = async (moves: Move[]): Promise<NamedContent[]> => {
    const found = await mapFiles(moves, async ({ file: { path }, version }) => ({
      path,
      content: await read(path, version),
    }));
    return found.filter((each): each is NamedContent => each.content !== undefined);
  };
  for (const { gone, born } of exchanges) {
    const fileAt = new Map([...gone, ...born].map(({ file }) => [file.path, file]));
    for (const pair of pairRenames(await contentsOf(gone), await contentsOf(born))) {
      const files = pair.map((path) => fileAt.get(path) as FileLog);
      const family = new Set(files.flatMap((file) => [...(families.get(file) ?? [file])]));
      for (const file of family) families.set(file, family);
    }
  }
  const joined = [...new Set(families.values())].flatMap(
    (family) => (family.size > 1 && join([...family])) || [],
  );
  return new Map(joined.flatMap((file) => file.paths.map((path) => [path, file])));
}
