import { encodePath, GitError, type IndexEntry, literalPathspecs, stageEntries } from "@handrail/git-runner";
import type { Checkout } from "../checkout/checkout.js";
import { groupBy } from "../checkout/files.js";
import { sameObject } from "../checkout/objects.js";
import { parentOf } from "../checkout/paths.js";
import { type Hidden, indexStamp } from "../observe/index-file.js";
import type { CommittedFile, Journal } from "./journal.js";
import { waitForIndex } from "./refusal.js";

const MAX_PATHSPECS = 100;

/** Brings the real index along with a commit. False if it cannot be written, as while another process keeps it locked. */
export async function updateIndex(checkout: Checkout, journal: Journal, tries: number): Promise<boolean> {
  for (let attempt = 0; attempt < tries; attempt++) {
    if (!(await waitForIndex(checkout))) continue;
    const isAsPlanned = journal.indexStamp === (await indexStamp(checkout));
    const files = isAsPlanned ? journal.files : await stillToUpdate(checkout, journal.files);
    try {
      await setEntries(
        checkout,
        files.map(({ path, to }) => ({ path, object: to })),
      );
      await setFlags(
        checkout,
        journal.files.filter(({ to }) => to),
      );
      return true;
    } catch (error) {
      // HEAD has moved, so the commit stands whatever keeps the index from following, such as a full disk.
      if (!(error instanceof GitError)) throw error;
    }
  }
  return false;
}

/** Sets entries of the real index, with their stat data, without which git's plumbing would call the files modified. */
export async function setEntries({ git }: Checkout, entries: IndexEntry[]): Promise<void> {
  await stageEntries(git, entries);
  let paths = entries.filter(({ object }) => object).map(({ path }) => path);
  if (paths.length === 0) return;
  // A command line carries neither a long list nor a name that is not UTF-8.
  while (paths.length > MAX_PATHSPECS || paths.some((path) => /\p{Surrogate}/u.test(path)))
    paths = [...new Set(paths.map(parentOf))];
  // This changes no entry's content, and the next `git status` does the same, so a failure costs nothing.
  await git(["add", "--refresh", "--", ...literalPathspecs(paths)], {
    onParentDeath: "finish",
    allowExitCodes: [1, 128],
  });
}

/** Gives entries back the flags that git clears when it sets them. */
export async function setFlags(
  { git }: Checkout,
  files: { path: string; flags?: Hidden["flags"] }[],
): Promise<void> {
  const flagged = files.flatMap(({ path, flags = [] }) => flags.map((flag) => ({ path, flag })));
  for (const [flag, group] of groupBy(flagged, (each) => each.flag)) {
    const input = encodePath(group.map(({ path }) => `${path}\0`).join(""));
    await git(["update-index", flag, "-z", "--stdin"], { input, onParentDeath: "finish" });
  }
}

/** Leaves out what the person has staged or committed anew since the plan. */
async function stillToUpdate({ runner }: Checkout, files: CommittedFile[]): Promise<CommittedFile[]> {
  const entries = await runner().status({ paths: files.map(({ path }) => path) });
  const staged = new Map(
    entries.filter(({ kind }) => kind === "changed").map((entry) => [entry.path, entry]),
  );
  return files.filter(({ path, commit, from }) => {
    const entry = staged.get(path);
    return entry && sameObject(entry.head, commit) && sameObject(entry.index, from);
  });
}
