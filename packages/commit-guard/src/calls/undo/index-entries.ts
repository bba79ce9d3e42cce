import { findBlobs } from "@handrail/git-runner";
import { splitLines } from "@handrail/worktree-merge";
import type { Author } from "../../attribute/author.js";
import type { FileLog } from "../../attribute/timeline/events.js";
import { mapFiles } from "../../checkout/files.js";
import { parentsOf } from "../../checkout/paths.js";
import { contentKey, type Version } from "../../log/version.js";
import type { Contents } from "../../observe/contents.js";
import type { Reversal } from "../../plan/plans.js";
import { planRestaging } from "../../plan/restage.js";
import type { Survey } from "../survey.js";

const UNSTAGED =
  "A version that the person had staged cannot go back in the index. `git fsck --lost-found` finds it until git prunes it.";

/** Adds to a reversal what must go back in the index. */
export async function planIndex(
  { checkout, dirty, log }: Survey,
  contents: Contents,
  reversal: Reversal,
  files: FileLog[],
  isChosenAt: (path: string) => (author: Author) => boolean,
): Promise<void> {
  const staged = files.filter(({ path, stagings }) =>
    stagings.some(({ author }) => isChosenAt(path)(author)),
  );
  const ids = staged.flatMap(({ stagings }) => stagings.flatMap(({ from }) => from?.id ?? []));
  const above = staged.flatMap(({ path }) => parentsOf(path)).map((parent) => `:0:${parent}`);
  const inGit = await findBlobs(checkout.git, [...ids, ...above]);
  const folders = new Set(
    staged.length > 0 ? dirty.filter(({ now }) => now.index).flatMap(({ path }) => parentsOf(path)) : [],
  );
  const textsOf = async (version: Version): Promise<string[] | undefined> => {
    const bytes = version.kind === "absent" ? Buffer.alloc(0) : await contents.raw(version);
    return bytes && splitLines(bytes).map((line) => line.replace(/\r?\n$/, ""));
  };
  const committed = new Set(files.map(({ now }) => now.head?.id));
  const hasOwnLines = async (version: Version, others: Version[]): Promise<boolean> => {
    if (
      committed.has(contentKey(version)) ||
      others.some((other) => contentKey(other) === contentKey(version))
    )
      return false;
    const [own, ...rest] = await Promise.all([version, ...others].map(textsOf));
    const elsewhere = new Set(rest.flat());
    return !own || own.some((text) => !elsewhere.has(text));
  };
  await mapFiles(staged, async (file) => {
    const { path } = file;
    const hasRoom = !folders.has(path) && !parentsOf(path).some((parent) => inGit.has(`:0:${parent}`));
    const kept = new Set(
      (
        await mapFiles(file.stagings, async ({ from }) =>
          from && (await log.store.sizeOf(from.id)) !== undefined ? [from.id] : [],
        )
      ).flat(),
    );
    const canStage = ({ id }: { id: string }): boolean => hasRoom && (inGit.has(id) || kept.has(id));
    const { object, isLost } = await planRestaging(file, isChosenAt(path), { hasOwnLines, canStage });
    if (object !== undefined) reversal.staged.push({ path, object });
    if (isLost) reversal.skipped.push({ path, reason: UNSTAGED });
    if (object !== undefined || isLost) reversal.held.push(path);
  });
}
