import { groupBy } from "../checkout/files.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { contentKey, versionOf } from "../snapshot/version.js";
import type { AgentRecord, Edit } from "../state/record.js";

const MAX_VERSIONS_PER_FILE = 3;

/** Notes the person's files that these edits could have been copied from, since those may change before a commit. */
export function noteBystanders(record: AgentRecord, edits: Edit[], then: Snapshot): void {
  const at = edits[0]?.at;
  if (at === undefined || !then.askedGit) return;
  const isWrite = ({ untouched }: Edit): boolean => !untouched;
  const inEdits = new Set([
    ...record.edits.filter(isWrite).map(({ path, after }) => `${contentKey(after)} ${path}`),
    ...edits.filter(isWrite).map(({ path, before }) => `${contentKey(before)} ${path}`),
  ]);
  const noted = groupBy(record.bystanders, ({ path }) => path);
  // To keep every save of the person's would fill the store. A step that makes a file is the likeliest to copy one.
  const makesFile = edits.some(({ before }) => before.kind === "absent");
  for (const { path, version, head } of then.files) {
    if (version.kind !== "stored" && version.kind !== "unread") continue;
    const earlier = noted.get(path) ?? [];
    const key = contentKey(version);
    if (inEdits.has(`${key} ${path}`) || earlier.some((each) => contentKey(each.version) === key)) continue;
    if (earlier.length > 0 && !makesFile) continue;
    noted.set(path, [
      ...earlier.slice(0, MAX_VERSIONS_PER_FILE - 1),
      { path, version, base: versionOf(head), at },
    ]);
  }
  record.bystanders = [...noted.values()].flat();
}
