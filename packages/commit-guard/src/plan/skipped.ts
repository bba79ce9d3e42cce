import type { Author } from "../attribute/author.js";
import { type FileLog, type Timeline, writesOf } from "../attribute/timeline/events.js";
import type { Skip } from "../results.js";

const NESTED = "It is a submodule or a repository of its own. Commit inside it.";
const REMOVED = "It was only taken out of the index, and stays staged so. Commit that with git.";
const MODE_ONLY = "Its mode was changed in the index alone, and stays staged. Commit that with git.";

/** What the selected steps changed, and no commit of working files takes. `modes` are those of the working files. */
export function findSkipped(
  { files }: Timeline,
  dirty: FileLog[],
  isOfSteps: (author: Author) => boolean,
  modes: Map<string, string | undefined>,
): Skip[] {
  const isEdited = (file: FileLog): boolean =>
    file.isTouched && writesOf(file).some(({ author }) => isOfSteps(author));
  const around = new Set(
    [...files.values()].filter((file) => file.now.inside && isEdited(file)).map(({ now }) => now.inside),
  );
  return dirty.flatMap((file): Skip[] => {
    const { path, now, stagings } = file;
    if (now.disk.kind === "nested")
      return around.has(path) || isEdited(file) ? [{ path, reason: NESTED }] : [];
    const mode = now.index?.mode;
    const staging = stagings.findLast(({ from, to }) => from?.mode !== to?.mode);
    if (!staging?.from || !isOfSteps(staging.author) || !("mode" in now.disk) || mode === now.head?.mode)
      return [];
    // Where git does not trust the disk's modes, the staged one is the working file's too.
    const isOnDisk = mode !== undefined && (mode === now.disk.mode || mode === modes.get(path));
    return isOnDisk || (!mode && staging.heads[0]?.id !== staging.heads[1]?.id)
      ? []
      : [{ path, reason: mode ? MODE_ONLY : REMOVED }];
  });
}
