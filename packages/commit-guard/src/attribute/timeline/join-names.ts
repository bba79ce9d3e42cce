import { groupBy } from "../../checkout/files.js";
import { NO_FILE, type Version } from "../../log/version.js";
import { type Change, type FileEvent, type FileLog, type Named, seqOf } from "./events.js";

/** One log for several names, unless two of them have held a file at once. */
export function join(files: FileLog[]): FileLog | undefined {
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
