import { pathKey, spell } from "@handrail/basics";
import type { StatusEntry, StatusReport } from "@handrail/git-runner";
import { groupBy, mapFiles } from "../checkout/files.js";
import { compareCommits } from "../checkout/objects.js";
import { within } from "../checkout/paths.js";
import type { Sighting } from "../log/entry.js";
import type { Log } from "../log/log.js";
import { NO_FILE, sameVersion, UNSEEN, versionOf } from "../log/version.js";
import { chooseIgnored } from "./ignored.js";
import { readHidden } from "./index-file.js";
import { nestedRootFinder, readNested } from "./nested.js";
import type { Reader } from "./reader.js";

/** What a look takes in. */
export interface View {
  scope: string[];
  /** Files and folders to read even if git ignores them. */
  names: string[];
  /** Files to report even if they are clean. */
  extras: string[];
}

/** Every file in view that differs from HEAD or did at the last look, and the ignored ones. */
export async function readFiles(
  log: Log,
  reader: Reader,
  { head, entries }: StatusReport,
  view: View,
): Promise<Map<string, Sighting>> {
  const { checkout, fold } = log;
  const [isInScope, isLeftOut] = [within(view.scope), within(checkout.leaveOut)];
  const isInView = (path: string): boolean => isInScope(path) && !isLeftOut(path);
  const reported = entries.filter((entry) => !isLeftOut(barePath(entry)));
  const dirty = groupBy(
    reported.filter(({ kind }) => kind !== "ignored"),
    barePath,
  );
  const ignored = reported.filter(({ kind }) => kind === "ignored");
  const hidden = head === null ? new Map<string, never>() : await readHidden(checkout, head);
  const files = new Map<string, Sighting>();

  await mapFiles(dirty, async ([path, group]) => files.set(path, await readDirty(log, reader, path, group)));
  const names = [...view.names, ...view.extras];
  const chosen = await chooseIgnored(
    log,
    reader,
    ignored.map(({ path }) => path),
    names,
  );
  await mapFiles(new Set([...ignored.map(barePath), ...chosen.keys()]), async (path) => {
    if (dirty.has(path)) return;
    const found = chosen.has(path) ? await reader.read(path, chosen.get(path)) : { disk: UNSEEN };
    files.set(path, { ...found, head: null, index: null, isIgnored: true });
  });
  await mapFiles(
    [...hidden].filter(([path]) => isInView(path) && !dirty.has(path)),
    async ([path, { mode, id }]) => {
      const found = await reader.read(path);
      // In a sparse checkout a hidden file is missing as a matter of course, unless it was there at the last look.
      const differs =
        found.disk.kind === "stored"
          ? found.disk.id !== id
          : fold.files.has(path) && found.disk.kind === "absent";
      if (differs) files.set(path, { ...found, head: { mode, id }, index: { mode, id } });
    },
  );

  const quiet = [...new Set([...fold.files.keys(), ...view.extras])].filter(
    (path) => !files.has(path) && isInView(path),
  );
  const tree = await compareCommits(checkout, [null, head], quiet);
  const [isIgnored, nestedRootOf] = [within(ignored.map(barePath)), nestedRootFinder(checkout)];
  await mapFiles(quiet, async (path) => {
    const [object, listed] = [tree.get(path)?.after ?? null, fold.files.get(path)];
    const clean: Sighting = { disk: versionOf(object), head: object, index: object, isUnlisted: true };
    if (!object && (isIgnored(path) || listed?.disk.kind === "unseen")) {
      const disk = (await reader.inspect(path)) ? UNSEEN : NO_FILE;
      return files.set(path, { ...clean, disk, isIgnored: true });
    }
    if (object && (!listed || clean.disk.kind === "nested")) return files.set(path, clean);
    const { disk, changedAt } = await reader.read(path);
    // What is on disk says more than the blob does only if it is what was there before.
    const isKnown = !object || (listed && sameVersion(listed.disk, disk));
    const inside = object ? undefined : await nestedRootOf(path);
    return files.set(path, {
      ...clean,
      ...(isKnown && { disk }),
      changedAt,
      inside,
      isIgnored: listed?.isIgnored,
    });
  });
  await partTwins(log, files);
  return files;
}

/** A path has two entries if it was removed from the index and left on disk. */
async function readDirty(
  { checkout }: Log,
  reader: Reader,
  path: string,
  group: StatusEntry[],
): Promise<Sighting> {
  const {
    kind,
    head = null,
    index = null,
    worktreeMode,
  } = group.find(({ kind }) => kind !== "untracked") ?? {};
  const isNested = group.some((entry) => entry.submodule || entry.path.endsWith("/"));
  const found: Sighting = isNested ? { disk: await readNested(checkout, path) } : await reader.read(path);
  if (found.disk.kind === "stored" || found.disk.kind === "unread")
    found.disk = { ...found.disk, gitMode: worktreeMode ?? undefined };
  return Object.assign(found, { head, index, isUnmerged: kind === "unmerged" || undefined });
}

/** Where the disk ignores case, both names of a file that was renamed by case alone can be read. Only one is its name. */
async function partTwins({ checkout: { root, spelling } }: Log, files: Map<string, Sighting>): Promise<void> {
  if (!spelling.ignoresCase) return;
  for (const twins of groupBy(files, ([path]) => pathKey(spelling, path)).values()) {
    for (const [path, sighting] of twins.length > 1 ? twins : []) {
      if ((await spell(spelling, root, path)) !== path)
        Object.assign(sighting, { disk: NO_FILE, stat: undefined });
    }
  }
}

function barePath({ path }: StatusEntry): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}
