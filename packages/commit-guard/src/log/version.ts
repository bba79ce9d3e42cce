import type { GitObject } from "@handrail/git-runner";

/** Git's modes. */
export const MODE = { file: "100644", executable: "100755", symlink: "120000", submodule: "160000" } as const;

/** A file as it was found on disk. */
interface Found {
  mode: string;
  /** The mode that git saw, which differs where it does not trust the disk's. */
  gitMode?: string;
}

/** What a path held at one moment. */
export type Version =
  | { kind: "absent" }
  /** These bytes, which are in the store. */
  | ({ kind: "stored"; id: string; permissions: number } & Found)
  /** What git checks out for this blob. */
  | ({ kind: "blob" } & GitObject)
  /** A file that was too large to store, or unreadable. */
  | ({ kind: "unread"; size: number; stamp: string; because?: "closed" | "ignored" } & Found)
  /** A submodule or a nested repository. */
  | { kind: "nested"; stamp: string }
  /** Something that was there and was not looked at: an ignored folder, or a file outside the step's scope. */
  | { kind: "unseen" };

/** The version of a path with no file. */
export const NO_FILE: Version = { kind: "absent" };

/** The version of what was there and was not looked at. */
export const UNSEEN: Version = { kind: "unseen" };

/** The version for an entry of a tree or of the index. */
export function versionOf(object: GitObject | null | undefined): Version {
  if (!object) return NO_FILE;
  return object.mode === MODE.submodule
    ? { kind: "nested", stamp: object.id }
    : { kind: "blob", mode: object.mode, id: object.id };
}

/** What tells one content from another. */
export function contentKey(version: Version): string {
  if ("id" in version) return version.id;
  return "stamp" in version ? version.stamp : version.kind;
}

/** Whether two versions are known to have the same content and mode. */
export function sameVersion(a: Version, b: Version): boolean {
  if (contentKey(a) !== contentKey(b)) return false;
  if (!("mode" in a && "mode" in b)) return true;
  const [first, second] = [a, b].map((version) => (version.kind === "blob" ? version.mode : version.gitMode));
  if (first && second && first !== second) return false;
  // Where git does not trust the disk's mode, a file may differ from its blob in that, and still be clean.
  return a.mode === b.mode || (first !== undefined && first === second && a.kind !== b.kind);
}

/** The mode that git gives a version, as far as that is known. */
export function gitModeOf(version: Version): string | undefined {
  if (version.kind === "blob") return version.mode;
  return "mode" in version ? (version.gitMode ?? version.mode) : undefined;
}

/** Whether a file that was too large to keep has lost data, unlike a log that has only grown. */
export function hasShrunk(before: Version | undefined, after: Version): boolean {
  return before?.kind === "unread" && (after.kind !== "unread" || after.size < before.size);
}

/** Why undo cannot bring a version back, if it cannot. */
export function whyNotKept(version: Version, maxFileBytes: number): string | undefined {
  if (version.kind === "nested") return "It is a repository of its own.";
  if (version.kind === "unseen") return "It was ignored or out of the step's sight, so no copy was kept.";
  if (version.kind !== "unread") return undefined;
  if (version.size > maxFileBytes)
    return `It is over the limit of ${maxFileBytes % MIB === 0 ? `${maxFileBytes / MIB} MiB` : `${maxFileBytes} bytes`}, so no copy was kept.`;
  return WHY_UNREAD[version.because ?? "budget"];
}

const MIB = 1024 * 1024;

const WHY_UNREAD = {
  closed: "It could not be read, so no copy was kept.",
  ignored: "It is a large ignored file that the step did not name, so no copy was kept.",
  budget: "Too much had changed at once, so no copy was kept.",
};
