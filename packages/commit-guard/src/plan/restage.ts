import type { GitObject } from "@handrail/git-runner";
import type { Author } from "../attribute/author.js";
import { type FileLog, isStagedByAgent, type Staging, writesOf } from "../attribute/timeline/events.js";
import { sameObject } from "../checkout/objects.js";
import { type Version, versionOf } from "../log/version.js";

/** What an undo does with one entry of the index. */
interface Restaging {
  /** What to put there, if anything. Null takes the file out. */
  object?: GitObject | null;
  /** A version that the person had staged cannot go back, and had lines that are nowhere else. */
  isLost: boolean;
}

/** What it takes to know whether an entry can go back. */
interface Surroundings {
  /** Whether a version cannot be read, or has a line that none of the others has. */
  hasOwnLines(version: Version, others: Version[]): Promise<boolean>;
  /** Whether the blob can still be had, and no staged file or folder has its place. */
  canStage(object: GitObject): boolean;
}

/** Puts back what the person had staged and the chosen steps dropped, or else takes out what those staged. */
export async function planRestaging(
  file: FileLog,
  isChosen: (author: Author) => boolean,
  around: Surroundings,
): Promise<Restaging> {
  const own = file.stagings.filter(({ author }) => isChosen(author));
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return { isLost: false };
  const { head = null, index = null, isUnmerged, disk } = file.now;
  const writes = writesOf(file).filter(({ author }) => isChosen(author));
  const before =
    writes[0]?.from ?? writesOf(file).findLast(({ author }) => author.seq <= first.author.seq)?.disk ?? disk;
  const isDrop = ({ from, heads }: Staging): boolean =>
    from !== null && heads.every((each) => each?.id !== from.id) && !isStagedByAgent(file, from.id);
  const drops = own.filter(isDrop);
  // The index has room for one version of a file.
  const back = drops.at(-1) ?? first;
  const known = [
    versionOf(back.heads[0]),
    versionOf(back.from),
    before,
    disk,
    ...writes.map((write) => write.disk),
  ];
  // The person may have staged during a step, and no redo brings back lines that were only in the index.
  const isSteps = sameObject(index, last.to) && file.stagings.at(-1) === last;
  const givesWay = index
    ? isSteps && !(await around.hasOwnLines(versionOf(index), known))
    : isSteps && (!drops[0] || writes.some((write) => write.disk.kind === "absent"));
  const isFree =
    !isUnmerged &&
    sameObject(head, back.heads[0]) &&
    ((drops.length > 0 && sameObject(index, head)) || givesWay);
  const isBack = sameObject(index, back.from);
  const goesBack = !isBack && isFree && (!back.from || around.canStage(back.from));
  let isLost = false;
  for (const { from, heads } of drops) {
    if ((goesBack || isBack) && from?.id === back.from?.id) continue;
    isLost ||= await around.hasOwnLines(versionOf(from), [versionOf(heads[0]), before]);
  }
  return { object: goesBack ? back.from : undefined, isLost };
}
