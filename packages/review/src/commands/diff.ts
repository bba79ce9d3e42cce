import type { Changes, Selection } from "@handrail/commit-guard";
import type { Answer, Desk } from "../desk.js";
import { demandKnown } from "../known-paths.js";
import { sayingWhatToType } from "../not-selected.js";
import { wordRemarks, wordStat } from "../wording/changes.js";
import { type Line, lines } from "../wording/lines.js";

/** What `commit` would hold. `lines` are the remarks on it, and `stat` can be shown in place of the patch. */
export async function diff(desk: Desk, selection: Selection): Promise<Answer<Changes> & { stat: Line[] }> {
  await demandKnown(desk, selection.paths);
  const changes = await sayingWhatToType("diff", desk, () =>
    desk.guard.changes({ ...desk.call, ...selection }),
  );
  const [turn] = selection.turns ?? [];
  const hint =
    turn !== undefined &&
    changes.patch === "" &&
    `${desk.prefix}show ${turn} shows what that turn did at the time.`;
  return {
    data: changes,
    lines: lines(wordRemarks(changes, desk, Boolean(selection.paths ?? selection.turns)), hint),
    patch: changes.patch,
    stat: wordStat(changes.hunks),
  };
}
