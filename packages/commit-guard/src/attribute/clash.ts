import type { Conflict } from "../results.js";
import type { Author } from "./author.js";
import { before, inEffect, isGone, type Line } from "./weave/line.js";
import { ownerOf } from "./weave/owner.js";

/** Lines that cannot be given to one side. Without `lines`, it is the whole file. */
export interface Clash {
  kind: Conflict["kind"];
  lines?: Line[];
  /** The selected work's text there, the other side's, and who that is. */
  ours: string[];
  theirs: string[];
  other?: Author;
}

/** Each stretch of contested lines, with the removed lines that it stands for and those that it overwrote. */
export function groupsOf(stretch: Line[], contested: Set<Line>): Line[][] {
  const groups: Line[][] = [];
  let [group, waiting]: [Line[] | undefined, Line[]] = [undefined, []];
  for (const line of stretch) {
    if (contested.has(line)) {
      group ??= [];
      if (groups.at(-1) !== group) groups.push(group);
      for (const each of [...waiting.splice(0), line]) group.push(each);
    } else if (line.state.onDisk) [group, waiting] = [undefined, []];
    else if (group && waiting.length === 0 && isGone(line)) group.push(line);
    else waiting.push(line);
  }
  return groups;
}

/** Each side's text is its lines on disk, or else the last of its lines that were overwritten. */
export function describe(lines: Line[], isSelected: (owner: Author) => boolean): Clash {
  const written = lines.flatMap((line) => {
    const state = inEffect(line.state);
    const made = state.onDisk ? state : before(state);
    return made.onDisk && (made.by || !line.inHead)
      ? {
          line,
          owner: ownerOf(made),
          lostAt: state.onDisk ? Number.POSITIVE_INFINITY : (state.by?.author.seq ?? 0),
        }
      : [];
  });
  const [ours, theirs] = [true, false].map((side) => {
    const own = written.filter(({ owner }) => isSelected(owner) === side);
    const last = own.reduce((most, { lostAt }) => Math.max(most, lostAt), 0);
    return own.filter(({ lostAt }) => lostAt === last);
  }) as [typeof written, typeof written];
  const other =
    theirs[0]?.owner ?? lines.map(({ state }) => ownerOf(state)).find((owner) => !isSelected(owner));
  return {
    kind: "lines",
    lines,
    ours: ours.map(({ line }) => line.text),
    theirs: theirs.map(({ line }) => line.text),
    other,
  };
}
