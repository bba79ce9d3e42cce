import { GitError } from "@handrail/git-runner";
import { type Checkout, runGit } from "../checkout/checkout.js";
import { covering, sameObject } from "../checkout/objects.js";
import type { CommittedFile } from "./build.js";
import { type Entry, indexRecords, indexStamp } from "./index-file.js";
import type { Journal } from "./journal.js";
import { waitForIndex } from "./refusal.js";

/** A pipe takes this much in one write. With more, our death could leave git half a path to act on. */
const MAX_INPUT_BYTES = 48 * 1024;

/** Brings the real index along with a commit. False if it cannot be written, as while another process keeps it locked. */
export async function updateIndex(checkout: Checkout, journal: Journal, tries: number): Promise<boolean> {
  for (let attempt = 0; attempt < tries; attempt++) {
    if (!(await waitForIndex(checkout))) continue;
    const isAsPlanned = journal.indexStamp === (await indexStamp(checkout));
    const files = isAsPlanned ? journal.files : await stillToUpdate(checkout, journal.files);
    try {
      await stageEntries(checkout, files, journal.sha.length);
      await refresh(checkout, files);
      return true;
    } catch (error) {
      // HEAD has moved, so the commit stands whatever keeps the index from following, such as a full disk.
      if (!(error instanceof GitError)) throw error;
    }
  }
  return false;
}

/** Sets entries of the real index. Each write finishes despite our death, so no lock is left. */
export async function stageEntries(checkout: Checkout, entries: Entry[], idLength: number): Promise<void> {
  for (const input of inBatches(indexRecords(entries, idLength)))
    await runGit(checkout, ["update-index", "-z", "--index-info"], { input, onParentDeath: "finish" });
}

/** Leaves out what the person has staged or committed anew since the plan. */
async function stillToUpdate({ git }: Checkout, files: CommittedFile[]): Promise<CommittedFile[]> {
  const entries = await git.status({ paths: files.map(({ path }) => path) });
  const staged = new Map(
    entries.filter(({ kind }) => kind === "changed").map((entry) => [entry.path, entry]),
  );
  return files.filter(({ path, commit, from }) => {
    const entry = staged.get(path);
    return entry && sameObject(entry.head, commit) && sameObject(entry.index, from);
  });
}

function inBatches(records: Buffer[]): Buffer[] {
  const batches: Buffer[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const record of records) {
    if (size + record.length > MAX_INPUT_BYTES) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(record);
    size += record.length;
  }
  return batches.map((batch) => Buffer.concat(batch));
}

/** An entry staged by its id has no stat data, so that git's plumbing would call the file modified. */
async function refresh(checkout: Checkout, files: CommittedFile[]): Promise<void> {
  const paths = files.filter(({ to }) => to).map(({ path }) => path);
  if (paths.length === 0) return;
  // This changes no entry's content, and the next `git status` does the same, so a failure costs nothing.
  await runGit(checkout, ["add", "--refresh", "--", ...covering(paths)], {
    onParentDeath: "finish",
    allowExitCodes: [1, 128],
  });
}
