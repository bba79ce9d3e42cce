import { fault } from "@handrail/basics";
import { type GitObject, type IndexEntry, readBlobs, type TreeChange } from "@handrail/git-runner";
import { ABSENT, checkOut, type FileState, isBinary, readConversions } from "@handrail/worktree-merge";
import type { Git } from "../worktree/git.js";
import { GITLINK } from "./trees.js";

const SYMLINK = "120000";
const EXECUTABLE = "100755";

/** Versions of files in a form that merges: as git stores them or, behind a binary filter such as git-crypt, smudged. */
export interface Versions {
  stateOf(path: string, object: GitObject | null): FileState;
  /** Empty for what is absent. */
  contentOf(path: string, object: GitObject | null): Buffer;
  /** Puts a new version of one of these files into the repository. */
  store(path: string, state: FileState): Promise<GitObject | null>;
}

/** Reads both sides of each change. */
export async function readVersions(git: Git, changes: readonly TreeChange[]): Promise<Versions> {
  const entries = changes
    .flatMap(({ path, before, after }) => [before, after].map((object) => ({ path, object })))
    .filter(({ object }) => object && object.mode !== GITLINK);
  const blobs = await readBlobs(
    git.bytes,
    entries.map(({ object }) => object?.id ?? ""),
  );
  const raw = ({ path, object }: IndexEntry): FileState => {
    if (!object || object.mode === GITLINK) return ABSENT;
    const content = blobs.get(object.id);
    if (!content)
      throw fault("OBJECT_MISSING", `The repository has lost ${object.id}, the content of ${path}.`);
    if (object.mode === SYMLINK) return { kind: "symlink", target: content };
    return { kind: "file", content, executable: object.mode === EXECUTABLE };
  };
  const filtered = await behindFilter(
    git,
    entries.filter((entry) => isBinary(bytesOf(raw(entry)))),
  );
  const hidden = entries.filter(({ path }) => filtered.has(path));
  const states = await checkOut(git.bytes, hidden);
  const smudged = new Map(hidden.map((entry, index) => [keyOf(entry), states[index]]));

  const stateOf: Versions["stateOf"] = (path, object) =>
    smudged.get(keyOf({ path, object })) ?? raw({ path, object });
  return {
    stateOf,
    contentOf: (path, object) => bytesOf(stateOf(path, object)),
    async store(path, state) {
      if (state.kind === "absent") return null;
      const isClean = state.kind === "symlink" || !filtered.has(path);
      const how = isClean ? "--no-filters" : `--path=${Buffer.from(path).toString()}`;
      const id = await git.text(["hash-object", "-w", how, "--stdin"], { input: bytesOf(state) });
      return { mode: state.kind === "symlink" ? SYMLINK : state.executable ? EXECUTABLE : "100644", id };
    },
  };
}

/** A file's content or a link's target. */
export function bytesOf(state: FileState): Buffer {
  if (state.kind === "absent") return Buffer.alloc(0);
  return state.kind === "file" ? state.content : state.target;
}

async function behindFilter(git: Git, entries: IndexEntry[]): Promise<Set<string>> {
  const paths = [...new Set(entries.map(({ path }) => path))];
  if (paths.length === 0) return new Set();
  const { conversionOf } = await readConversions(git.bytes, paths);
  return new Set(paths.filter((path) => conversionOf(path) === "filter"));
}

function keyOf({ path, object }: IndexEntry): string {
  return `${object?.mode} ${object?.id} ${path}`;
}
