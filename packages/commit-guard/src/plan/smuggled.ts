import { mapFiles } from "../checkout/files.js";
import { linesOf } from "../ownership/content.js";
import { findCopies, type Source, type Target } from "../ownership/copies.js";
import { contentKey, versionOf } from "../snapshot/version.js";
import type { Bystander } from "../state/record.js";
import type { Survey } from "./survey.js";

/** A larger file is known as a copy only if it is one exactly. */
const MAX_COMPARED_BYTES = 1024 * 1024;
/** Two files as short as `{}` are alike by chance. */
const MIN_COPIED_BYTES = 4;

/** The files in which the agent's lines are really the person's, moved or copied from another file. */
export async function findSmuggled(survey: Survey): Promise<Set<string>> {
  const { files } = survey;
  const targets = files.flatMap(({ path, history: { weave }, written, edits }): Target[] => {
    const added = weave.lines.filter(({ by, onDisk }) => by === "agent" && onDisk).map(({ text }) => text);
    if (!weave.onDisk || added.length === 0) return [];
    const lastEditAt = edits.at(-1)?.at ?? 0;
    return [{ path, content: weave.onDisk, isNew: !weave.inHead, added, written, lastEditAt }];
  });
  if (targets.length === 0) return new Set();
  const edited = files.flatMap(({ sources, edits }) =>
    sources.map((source) => ({ ...source, isGone: edits.at(-1)?.after.kind === "absent" })),
  );
  const sources = [...edited, ...(await readBystanders(survey))];
  if (sources.length === 0) return new Set();
  const moved = files.flatMap(({ history: { weave } }) => (weave.onDisk ? [] : linesOf(weave.inHead)));
  return new Set(await findCopies(targets, sources, moved));
}

/** The person's files that no step changed: as steps saw them, and as they are, since a narrow step sees none. */
async function readBystanders({
  record,
  dirty,
  files,
  snapshot,
  contents,
  changedAt,
}: Survey): Promise<Source[]> {
  const edited = new Set(
    [...files, ...record.edits.filter(({ settled }) => !settled)].map(({ path }) => path),
  );
  const noted = new Set(record.bystanders.map(({ path, version }) => `${contentKey(version)} ${path}`));
  const untouched = snapshot.files.filter(
    ({ path, version }) => !edited.has(path) && !noted.has(`${contentKey(version)} ${path}`),
  );
  const present = await mapFiles(
    untouched,
    async ({ path, version }): Promise<Bystander> => ({
      path,
      version,
      base: versionOf(dirty.get(path)?.head),
      at: await changedAt(path),
    }),
  );
  const agentsLines = new Map(files.map(({ path, written }) => [path, written]));
  const sources = await mapFiles(
    [...record.bystanders, ...present],
    async ({ path, version, base, at }): Promise<Source[]> => {
      const [content, committed] = [await contents.raw(version), await contents.of(path, base, null)];
      const size = content?.bytes?.length ?? content?.size ?? 0;
      if (!content || content.id === committed?.id || size < MIN_COPIED_BYTES) return [];
      const isSmall = size <= MAX_COMPARED_BYTES;
      const others = isSmall ? [...linesOf(committed), ...(agentsLines.get(path)?.keys() ?? [])] : [];
      return [{ path, content: isSmall ? content : { ...content, bytes: undefined }, others, at }];
    },
  );
  return sources.flat();
}
