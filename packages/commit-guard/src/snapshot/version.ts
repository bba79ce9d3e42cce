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
  | ({ kind: "unread"; size: number; stamp: string } & Found)
  /** A submodule or a nested repository. */
  | { kind: "nested"; stamp: string }
  /** A file that existed where no snapshot looks: in an ignored folder, or outside the step's scope. */
  | { kind: "unseen" };

/** The version of a path with no file. */
export const NO_FILE: Version = { kind: "absent" };

/** The version for an entry of a tree or of the index. */
export function versionOf(object: GitObject | null | undefined): Version {
  if (!object) return NO_FILE;
  return object.mode === MODE.submodule ? { kind: "nested", stamp: object.id } : { kind: "blob", ...object };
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
  return a.mode === b.mode || (first !== undefined && first === second && a.kind !== b.kind);
}
