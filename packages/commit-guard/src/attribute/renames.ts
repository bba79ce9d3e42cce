import { type NamedContent, pairRenames } from "@handrail/worktree-merge";
import { groupBy, mapFiles } from "../checkout/files.js";
import { NO_FILE, type Version } from "../log/version.js";
import {
  type Change,
  type FileEvent,
  type FileLog,
  type Named,
  seqOf,
  type Timeline,
  writesOf,
} from "./events.js";
import { type Author, partyOf } from "./line.js";

/** A file that went away or appeared, with what it held. */
export interface Move {
  file: FileLog;
  version: Version;
  author: Author;
}

/** Files that one hand took away and others that it made, between two looks with git. */
export interface Exchange {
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

/** One log for several names, unless two of them have held a file at once. */
function join(files: FileLog[]): FileLog | undefined {
  // The first name held its file before anything happened under another, whenever git first said so.
  const all = files.flatMap(({ path, events }) =>
    events.map((event, index) => ({
      path,
      event: index === 0 && event.type === "clean" ? { ...event, seq: 0 } : event,
    })),
  );
  const [disks, heads] = [new Map<string, Version>(), new Map<string, Version>()];
  const events: FileEvent[] = [];
  const put = (versions: Map<string, Version>, path: string, version: Version | undefined): void => {
    if (version?.kind === "absent") versions.delete(path);
    else if (version) versions.set(path, version);
  };
  // A step without git may see the new name before any look has missed the old.
  const newest = (versions: Map<string, Version>): Named => {
    const [path, version = NO_FILE] = [...versions].at(-1) ?? [];
    return { ...version, path };
  };
  for (const group of groupBy(
    all.sort((a, b) => seqOf(a.event) - seqOf(b.event)),
    ({ event }) => seqOf(event),
  ).values()) {
    const starts = group.filter(({ event }) => event.type === "clean" && event.version?.kind !== "absent");
    for (const { path, event } of starts)
      if (event.type === "clean") for (const versions of [disks, heads]) put(versions, path, event.version);
    if (starts[0]) events.push({ type: "clean", seq: seqOf(starts[0].event), version: newest(heads) });
    const rest = group.filter(({ event }) => event.type !== "clean");
    const isOnePath = rest.every(({ path }) => path === rest[0]?.path);
    for (const [index, { path, event }] of rest.entries()) {
      if (event.type === "change") put(heads, path, event.head);
      if (event.type === "change" || event.type === "revert") put(disks, path, event.disk);
      if (!isOnePath && index < rest.length - 1) continue;
      const changes = (isOnePath ? [event] : rest.map((each) => each.event)).filter(
        (each): each is Change => each.type === "change",
      );
      const main = changes.findLast(({ disk }) => disk) ?? changes[0];
      const moved = changes.find(({ head }) => head);
      if (event.type === "revert") events.push({ ...event, disk: newest(disks) });
      else if (!main) events.push(event);
      else {
        const { author, from, disk, changedAt } = main;
        const head = moved && newest(heads);
        events.push({
          type: "change",
          author,
          from,
          changedAt,
          disk: disk && newest(disks),
          head,
          isOwnCommit: moved?.isOwnCommit,
        });
      }
    }
    const isStale = (path: string): boolean =>
      all.some(
        (each) =>
          each.path === path &&
          seqOf(each.event) > seqOf(group[0]?.event as FileEvent) &&
          "disk" in each.event &&
          each.event.disk?.kind === "absent",
      );
    if (heads.size > 1 || (disks.size > 1 && ![...disks.keys()].slice(0, -1).every(isStale)))
      return undefined;
  }
  const [first] = files.toSorted(
    (a, b) => seqOf(a.events[0] as FileEvent) - seqOf(b.events[0] as FileEvent),
  ) as [FileLog];
  const current = files.find(({ path }) => disks.has(path)) ?? first;
  const stagings = files.flatMap((file) => file.stagings);
  return {
    ...current,
    paths: files.map(({ path }) => path),
    events,
    stagings,
    isTouched: files.some(({ isTouched }) => isTouched),
  };
}
