import { findBlobs } from "@handrail/git-runner";
import { sameState } from "@handrail/worktree-merge";
import { writeFiles } from "../../apply/reversal.js";
import { type Author, PERSON } from "../../attribute/author.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { shown } from "../../checkout/paths.js";
import { CommitGuardError } from "../../error.js";
import { withCheckoutLock } from "../../lock/lock.js";
import { contentKey, NO_FILE, type Version } from "../../log/version.js";
import { Reader } from "../../observe/reader.js";
import { readVersion, storeState } from "../../observe/states.js";
import { describeOwner } from "../../plan/owners.js";
import type { FileVersion, RestoreResult } from "../../results.js";
import { type Survey, withSurvey } from "../survey.js";

/** The contents that a file has had and that are still kept, the oldest first. */
export function readVersions(checkout: Checkout, path: string): Promise<FileVersion[]> {
  return withSurvey(checkout, { extras: () => [path] }, async (survey) =>
    (await findVersions(survey, path)).map(({ shown: each }) => each),
  );
}

/** Puts one of a file's versions in its place. */
export function restore(checkout: Checkout, path: string, number: number): Promise<RestoreResult> {
  return withCheckoutLock(checkout, { lane: "files", doing: "an undo" }, (locks) =>
    withSurvey(checkout, { extras: () => [path], locks }, async (survey) => {
      const { log } = survey;
      const { version } =
        (await findVersions(survey, path)).find((each) => each.shown.version === number) ?? {};
      const after = version && (await readVersion(log, path, version));
      if (!after) {
        const paths = [shown(checkout, path)];
        throw new CommitGuardError(
          "NOT_SELECTED",
          `There is no version ${number} of ${paths[0]}. List its versions first.`,
          { paths },
        );
      }
      const { disk } = await new Reader(log).read(path);
      const before = await readVersion(log, path, disk);
      // A file that we could not bring back is never overwritten.
      if (!before) return { status: "conflict" };
      if (sameState(before, after)) return { status: "nothing" };
      const permissions = version?.kind === "stored" ? version.permissions : undefined;
      const content = await storeState(log, after, permissions);
      await survey.record();
      await log.append([
        { type: "saved", path, content, former: disk, bytes: log.store.takeAddedBytes(), isRestored: true },
      ]);
      const inTheWay = await writeFiles(
        checkout,
        { writes: [{ path, before, after, permissions }], moves: [] },
        0,
      );
      return { status: inTheWay.length > 0 ? "conflict" : "restored" };
    }),
  );
}

/** A version keeps its number when others are pruned, until the log itself drops them. */
async function findVersions(
  { timeline, entries, log }: Survey,
  path: string,
): Promise<{ version: Version; shown: FileVersion }[]> {
  const file = timeline.files.get(path);
  const timeOf = (seq: number): number => entries.find((entry) => entry.seq === seq)?.at ?? 0;
  const all = (file?.events ?? []).flatMap((event): { version: Version | undefined; author: Author }[] => {
    if (event.type === "clean")
      return [{ version: event.version, author: { ...PERSON, seq: event.seq, at: timeOf(event.seq) } }];
    if (event.type === "revert" && !event.seen)
      return [{ version: event.disk, author: event.undo.authors[0] ?? PERSON }];
    return event.type === "change" ? [{ version: event.disk, author: event.author }] : [];
  });
  for (const { from, author } of file?.stagings ?? [])
    if (from && author.kind === "agent")
      all.push({ version: { kind: "blob", ...from }, author: { ...author, kind: "person" } });
  for (const entry of entries)
    if (entry.type === "saved" && entry.path === path)
      all.push({ version: entry.content, author: { ...PERSON, seq: entry.seq, at: entry.at } });
  const first = new Map<string, { version: Version & { id: string }; author: Author }>();
  for (const { version, author } of all.sort((a, b) => a.author.seq - b.author.seq))
    if (version && "id" in version && !first.has(version.id)) first.set(version.id, { version, author });
  const blobs = await findBlobs(
    log.checkout.git,
    [...first.values()].flatMap(({ version }) => (version.kind === "blob" ? version.id : [])),
  );
  const current = contentKey(file?.now.disk ?? NO_FILE);
  const found = await mapFiles([...first.values()].entries(), async ([index, { version, author }]) => {
    const size = blobs.get(version.id)?.size ?? (await log.store.sizeOf(version.id));
    if (size === undefined) return [];
    return {
      version,
      shown: {
        version: index + 1,
        at: author.at,
        ...describeOwner(author),
        size,
        current: version.id === current,
      },
    };
  });
  return found.flat();
}
