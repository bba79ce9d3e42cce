import type { Changes, Hunk } from "@handrail/commit-guard";
import type { HunkPicker } from "../desk.js";
import { oneLine, showPath, turnList } from "../wording/text.js";

/** Goes through the hunks as `git add -p` does, and returns those that were chosen. */
export async function pickHunks(
  { hunks, presumed }: Pick<Changes, "hunks" | "presumed">,
  pick: HunkPicker,
): Promise<Hunk[]> {
  const chosen = new Set<Hunk>();
  let index = 0;
  for (let hunk = hunks[0]; hunk; hunk = hunks[index]) {
    const { path, line, turns } = hunk;
    const doubt = presumed.find((each) => each.path === path && turns.includes(each.turn));
    const origin = [
      turns.length > 0 && turnList(turns),
      doubt && `may be yours: it changed during ${oneLine(doubt.command ?? "a command")}`,
    ];
    const title = [`(${index + 1}/${hunks.length}) ${showPath(path)}:${line}`, ...origin]
      .filter(Boolean)
      .join(", ");
    const choice = await pick(hunk, title);
    if (choice === "quit") break;
    if (choice === "back") {
      index = Math.max(0, index - 1);
      continue;
    }
    const end =
      choice === "all" || choice === "none" ? hunks.findLastIndex((each) => each.path === path) : index;
    for (const each of hunks.slice(index, end + 1)) {
      if (choice === "yes" || choice === "all") chosen.add(each);
      else chosen.delete(each);
    }
    index = end + 1;
  }
  return hunks.filter((hunk) => chosen.has(hunk));
}
