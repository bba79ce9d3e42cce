import { ABSENT, type FileState } from "@handrail/worktree-merge";
import { readConversions, smudge } from "../checkout/conversion.js";
import { MODE, type Version } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";

/** Gives a version as the working file that it was, or `undefined` if its content was not kept. */
export type StateOf = (path: string, version: Version, sibling?: FileState) => Promise<FileState | undefined>;

/** Prepares a {@link StateOf} for these versions. Its `sibling` is a later state of the same file. */
export async function loadStates(
  ledger: Ledger,
  wanted: { path: string; version: Version }[],
): Promise<StateOf> {
  const { checkout, store } = ledger;
  const inGit = wanted.flatMap(({ path, version }) =>
    version.kind === "blob" ? { path, id: version.id } : [],
  );
  const blobs = await store.getBlobs(inGit.map(({ id }) => id));
  const conversions =
    inGit.length > 0
      ? await readConversions(
          checkout,
          inGit.map(({ path }) => path),
        )
      : undefined;

  const checkOut = async (
    path: string,
    id: string,
    sibling: FileState | undefined,
  ): Promise<Buffer | undefined> => {
    const [content, conversion] = [blobs.get(id), conversions?.conversionOf(path)];
    if (!content || conversion === "none") return content;
    if (conversion === "filter") return smudge(checkout, path, id);
    // Git takes a file for clean with either line ending, whichever it would write itself.
    const hadCrlf =
      sibling?.kind === "file" &&
      sibling.content.includes("\r\n") &&
      !content.includes("\r") &&
      !content.includes(0);
    return hadCrlf
      ? Buffer.from(content.toString("latin1").replaceAll("\n", "\r\n"), "latin1")
      : smudge(checkout, path, id);
  };

  return async (path, version, sibling) => {
    if (version.kind === "absent") return ABSENT;
    if (version.kind !== "stored" && version.kind !== "blob") return undefined;
    const { id, mode } = version;
    if (mode === MODE.symlink) {
      const target = blobs.get(id) ?? (await store.get(id));
      return target && { kind: "symlink", target };
    }
    const content = version.kind === "blob" ? await checkOut(path, id, sibling) : await store.get(id);
    return content && { kind: "file", content, executable: mode === MODE.executable };
  };
}

/** Stores a state that is about to be written. */
export async function storeState({ store }: Ledger, state: FileState, permissions: number): Promise<Version> {
  if (state.kind === "absent") return state;
  if (state.kind === "symlink")
    return { kind: "stored", id: await store.put(state.target), mode: MODE.symlink, permissions };
  return {
    kind: "stored",
    id: await store.put(state.content),
    mode: state.executable ? MODE.executable : MODE.file,
    permissions,
  };
}
