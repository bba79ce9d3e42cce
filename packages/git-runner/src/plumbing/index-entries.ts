import { encodePath } from "../paths/encoding.js";
import type { GitObject } from "../read/porcelain.js";
import type { RunGit } from "./git.js";

/** What to put at a path of an index. Null takes the path out. */
export interface IndexEntry {
  path: string;
  object: GitObject | null;
}

/** A pipe takes this much in one write. With more, our death could leave git half a path to act on. */
const MAX_ATOMIC_BYTES = 48 * 1024;

/**
 * Sets entries of the checkout's own index. Each write finishes despite our death, so no lock is left.
 * As git does, it clears an entry's skip-worktree and assume-unchanged flags.
 */
export async function stageEntries(git: RunGit, entries: readonly IndexEntry[]): Promise<void> {
  for (const input of inBatches(await indexRecords(git, entries))) {
    await git(UPDATE_INDEX, { input, onParentDeath: "finish" });
  }
}

function* inBatches(records: Buffer[]): Generator<Buffer> {
  const batch: Buffer[] = [];
  let size = 0;
  for (const record of records) {
    if (batch.length > 0 && size + record.length > MAX_ATOMIC_BYTES) {
      yield Buffer.concat(batch.splice(0));
      size = 0;
    }
    batch.push(record);
    size += record.length;
  }
  if (batch.length > 0) yield Buffer.concat(batch);
}

/** The command that reads {@link indexRecords}. */
export const UPDATE_INDEX = ["update-index", "--replace", "-z", "--index-info"];

/** The entries as `update-index` reads them, with removals first, since those make room. */
export async function indexRecords(git: RunGit, entries: readonly IndexEntry[]): Promise<Buffer[]> {
  if (entries.length === 0) return [];
  const digits = entries.find(({ object }) => object)?.object?.id.length ?? (await idLength(git));
  const removal = `0 ${"0".repeat(digits)}`;
  return entries
    .toSorted((a, b) => Number(a.object !== null) - Number(b.object !== null))
    .map(({ path, object }) => encodePath(`${object ? `${object.mode} ${object.id}` : removal}\t${path}\0`));
}

async function idLength(git: RunGit): Promise<number> {
  return (await git(["rev-parse", "--show-object-format"])).includes("sha256") ? 64 : 40;
}
