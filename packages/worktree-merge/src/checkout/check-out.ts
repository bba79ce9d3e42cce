import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fault, pathKey } from "@handrail/basics";
import { encodePath, type IndexEntry, PrivateIndex, type RunGit, readBlobs } from "@handrail/git-runner";
import { parentsOf } from "../files/path.js";
import { readState } from "../files/read.js";
import { ABSENT, type FileState } from "../files/state.js";
import { ANY_DISK } from "../files/twins.js";

/**
 * Each entry as git would write it in the checkout that `git` runs in, through its filters and line endings, so that it
 * compares with the files there. Touches neither those files nor the index. A submodule is absent.
 */
export async function checkOut(git: RunGit, entries: readonly IndexEntry[]): Promise<FileState[]> {
  const isLink = ({ object }: IndexEntry): boolean => object?.mode === "120000";
  const targets = await readBlobs(
    git,
    entries.filter(isLink).map(({ object }) => object?.id ?? ""),
  );
  const files = await writeOut(
    git,
    entries.filter(({ object }) => object?.mode.startsWith("100")),
  );
  return entries.map((entry): FileState => {
    const { path, object } = entry;
    if (!object || object.mode === "160000") return ABSENT;
    const content = isLink(entry) ? targets.get(object.id) : files.get(entry);
    if (!content)
      throw fault("OBJECT_MISSING", `The repository has lost ${object.id}, the content of ${path}.`);
    // The mode comes from git, since the temp folder's disk may keep none.
    return isLink(entry)
      ? { kind: "symlink", target: content }
      : { kind: "file", content, executable: object.mode === "100755" };
  });
}

async function writeOut(git: RunGit, entries: IndexEntry[]): Promise<Map<IndexEntry, Buffer>> {
  const contents = new Map<IndexEntry, Buffer>();
  if (entries.length === 0) return contents;
  const scratch = await mkdtemp(join(tmpdir(), "handrail-"));
  try {
    for (const [round, some] of withoutClashes(entries).entries()) {
      const folder = join(scratch, String(round));
      const index = new PrivateIndex(git, `${folder}.index`);
      await index.stage(some);
      await git(["checkout-index", "--all", `--prefix=${folder}/`], { env: index.env });
      for (const entry of some) {
        const state = await readState(folder, encodePath(entry.path));
        if (state.kind === "file") contents.set(entry, state.content);
      }
    }
    return contents;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Deals entries into rounds in which no two need the same place, on any disk: as a file, or as a file and a folder. */
function withoutClashes(entries: IndexEntry[]): IndexEntry[][] {
  const rounds: { entries: IndexEntry[]; files: Set<string>; folders: Set<string> }[] = [];
  for (const entry of entries) {
    const place = pathKey(ANY_DISK, entry.path);
    const above = parentsOf(place);
    let round = rounds.find(
      ({ files, folders }) => !folders.has(place) && ![place, ...above].some((each) => files.has(each)),
    );
    if (!round) {
      round = { entries: [], files: new Set(), folders: new Set() };
      rounds.push(round);
    }
    round.entries.push(entry);
    round.files.add(place);
    for (const folder of above) round.folders.add(folder);
  }
  return rounds.map((round) => round.entries);
}
