import { tolerate } from "@handrail/basics";
import { findBlobs } from "@handrail/git-runner";
import { ABSENT, checkOut, type FileState } from "@handrail/worktree-merge";
import type { Content } from "../attribute/weave/content.js";
import type { Log } from "../log/log.js";
import { MODE, type Version } from "../log/version.js";

/** A buffer holds no more. */
const MAX_BLOB_BYTES = 2 ** 31 - 1;

/** Bytes with a mode, as a working file. */
export function stateOf(mode: string, bytes: Buffer): FileState {
  return mode === MODE.symlink
    ? { kind: "symlink", target: bytes }
    : { kind: "file", content: bytes, executable: mode === MODE.executable };
}

/** A version as the working file that it was, or `undefined` if neither the store nor git has it. */
export async function readVersion(
  { checkout, store }: Log,
  path: string,
  version: Version,
): Promise<FileState | undefined> {
  if (version.kind === "absent") return ABSENT;
  if (version.kind !== "stored" && version.kind !== "blob") return undefined;
  const size =
    version.kind === "blob" ? (await findBlobs(checkout.git, [version.id])).get(version.id)?.size : undefined;
  if (size !== undefined && size <= MAX_BLOB_BYTES)
    return (await tolerate(checkOut(checkout.git, [{ path, object: version }]), "OBJECT_MISSING"))?.[0];
  const bytes = await store.get(version.id);
  return bytes && stateOf(version.mode, bytes);
}

/** A text with the line endings that `sibling`, another state of the same file, gives its lines. */
export function withEndingsLike({ bytes = Buffer.alloc(0) }: Content, sibling: Buffer): Buffer {
  const lines = sibling.toString("latin1").match(/[^\n]*\n/g) ?? [];
  const endings = new Map(lines.map((line) => [line.replace(/\r?\n$/, ""), line.endsWith("\r\n")]));
  const isMostly = lines.filter((line) => line.endsWith("\r\n")).length * 2 > lines.length;
  const text = bytes
    .toString("latin1")
    .replace(/^([^\n]*?)\r?\n/gm, (whole, line: string) =>
      (endings.get(line) ?? isMostly) ? `${line}\r\n` : whole,
    );
  return Buffer.from(text, "latin1");
}

/** Stores a state that is about to be written. */
export async function storeState({ store }: Log, state: FileState, permissions = 0o644): Promise<Version> {
  if (state.kind === "absent") return state;
  const [bytes, mode] =
    state.kind === "symlink"
      ? [state.target, MODE.symlink]
      : [state.content, state.executable ? MODE.executable : MODE.file];
  return { kind: "stored", id: await store.put(bytes), mode, permissions };
}
