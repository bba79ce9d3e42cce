import { askGit } from "../../checkout/checkout.js";
import { parentsOf, quotePath } from "../../checkout/paths.js";
import { contentKey, type Version } from "../../log/version.js";
import type { Reversal, Write } from "../../plan/plans.js";
import type { Survey } from "../survey.js";

/** A file whose present or wanted content is not in the store. */
export interface Unstored {
  path: string;
  now: Version;
  wanted: Version;
  reason: string;
}

/** A file that is too large to store comes back if it was only moved. */
export async function planMoves(
  { checkout }: Survey,
  reversal: Reversal,
  unstored: Unstored[],
): Promise<void> {
  const settled = new Set<Unstored>();
  for (const source of unstored.filter(
    ({ now, wanted }) => now.kind === "unread" && wanted.kind === "absent",
  )) {
    const { path: from, now: version } = source;
    const place = unstored.find(
      (each) => each.now.kind === "absent" && contentKey(each.wanted) === contentKey(version),
    );
    const isAsLarge = ({ before, after }: Write): boolean =>
      before.kind === "absent" &&
      after.kind === "file" &&
      version.kind === "unread" &&
      after.content.length === version.size;
    const candidates = place ? [] : reversal.writes.filter(isAsLarge);
    const id =
      candidates[0] &&
      (await askGit(checkout, ["hash-object", "--stdin-paths"], { input: `${quotePath(from)}\n` }));
    const write = candidates.find(({ contents }) => contents[1]?.id === id);
    const path = (place ?? write)?.path;
    if (path === undefined) continue;
    reversal.moves.push({ from, path, version });
    reversal.writes = reversal.writes.filter((each) => each !== write);
    settled.add(source).add(place ?? source);
  }
  const kept = new Set(reversal.writes.flatMap(({ path }) => parentsOf(path)));
  // Of an ignored folder whose files were all kept, nothing is lost.
  for (const each of unstored)
    if (!settled.has(each) && !(each.now.kind === "absent" && kept.has(each.path)))
      reversal.skipped.push({ path: each.path, reason: each.reason });
}
