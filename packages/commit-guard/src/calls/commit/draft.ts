import type { Suspect } from "@handrail/worktree-merge";
import { type FileLog, isStagedByAgent } from "../../attribute/timeline/events.js";
import { type Content, sameContent, underName } from "../../attribute/weave/content.js";
import type { Weave } from "../../attribute/weave/weave.js";
import { shown } from "../../checkout/paths.js";
import type { Chosen } from "../../log/entry.js";
import { versionOf } from "../../log/version.js";
import type { Contents } from "../../observe/contents.js";
import { planShare } from "../../plan/commit.js";
import { conflictOf, wholeConflict } from "../../plan/conflict.js";
import { suspectOf } from "../../plan/copies.js";
import { editsOf, hunksOf } from "../../plan/hunks.js";
import type { PlannedFile } from "../../plan/plans.js";
import { planStaged } from "../../plan/staged.js";
import type { Conflict } from "../../results.js";
import type { Survey } from "../survey.js";

/** How to plan. `include` names files to take whole. */
export interface Planning {
  selection: Chosen;
  include?: string[];
  withHunks?: boolean;
}

/** One file's part of a plan, as it is and as it would be if it were taken whole. */
export interface Draft {
  file: FileLog;
  files: PlannedFile[];
  whole: PlannedFile[];
  conflicts: Conflict[];
  isUnclaimed: boolean;
  hunks: string[];
  suspect: Suspect | undefined;
}

/** Plans one file. It uses the weave up. */
export async function draft(
  { timeline, checkout }: Survey,
  contents: Contents,
  file: FileLog,
  weave: Weave,
  { selection, withHunks }: Planning,
): Promise<Draft> {
  const share = planShare(weave, selection);
  const { head, commit, owners } = share;
  const { onDisk } = weave;
  const conflicts = share.clashes.map((clash) => conflictOf(file.path, clash, weave));
  const hunks = withHunks ? hunksOf(weave, share, (path) => shown(checkout, path)) : [];
  const edits = withHunks ? editsOf(weave, share) : undefined;
  const suspect = suspectOf(file.path, weave, share.taken);
  const nowAt = (path: string) => timeline.files.get(path)?.now ?? file.now;
  const stagedAt = file.paths.find((path) => nowAt(path).index);
  const object = stagedAt === undefined ? null : nowAt(stagedAt).index;
  const current = await contents.loaderOf(file)({
    ...versionOf(object),
    path: file.paths.length > 1 ? stagedAt : undefined,
  });
  const isAgents = object ? isStagedByAgent(file, object.id) : false;
  const staged = sameContent(head, commit)
    ? current
    : planStaged(weave, share, { content: current, isAgents }, selection);
  if (staged === undefined) conflicts.push(wholeConflict(file.path, "staged"));

  const plannedAs = (next: Content | null, index: Content | null): PlannedFile[] =>
    (sameContent(head, next) ? [] : file.paths).flatMap((path) => {
      const at = (content: Content | null): Content | null => underName(path, content);
      if (sameContent(at(head), at(next)) && sameContent(at(current), at(index))) return [];
      const objects = { head: nowAt(path).head ?? null, index: nowAt(path).index ?? null };
      const isWhole = sameContent(next, onDisk) && sameContent(next, index);
      const own = path === (next?.path ?? head?.path ?? path) ? hunks : [];
      return {
        path,
        head: at(head),
        commit: at(next),
        objects,
        staged: at(index),
        isWhole,
        owners,
        hunks: own,
        edits,
      };
    });
  return {
    file,
    files: staged === undefined ? [] : plannedAs(commit, staged),
    whole: plannedAs(onDisk, onDisk),
    conflicts,
    isUnclaimed: share.isUnclaimed,
    hunks: share.parts.map(({ id }) => id),
    suspect,
  };
}
