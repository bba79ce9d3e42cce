import type { FileLog } from "../attribute/timeline/events.js";
import { parentsOf } from "../checkout/paths.js";
import type { PlannedFile } from "./plans.js";

/** New files that would push out of HEAD or the index a file that is to stay: one where their folder is, or in their place. */
export function findBlocked(dirty: FileLog[], files: PlannedFile[]): Set<string> {
  const deleted = new Set(files.filter(({ commit }) => !commit).map(({ path }) => path));
  const staying = dirty
    .filter(({ path, now }) => (now.head || now.index) && !deleted.has(path))
    .map(({ path }) => path);
  const [stayingFiles, stayingFolders] = [new Set(staying), new Set(staying.flatMap(parentsOf))];
  const isBlocked = ({ path, commit }: PlannedFile): boolean =>
    commit !== null &&
    (stayingFolders.has(path) || parentsOf(path).some((parent) => stayingFiles.has(parent)));
  return new Set(files.filter(isBlocked).map(({ path }) => path));
}
