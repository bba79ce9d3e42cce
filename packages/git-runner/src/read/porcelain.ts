/** A path's content in HEAD or in the index. */
export interface GitObject {
  /** `100644`, `100755`, `120000` (a symlink) or `160000` (a submodule). */
  mode: string;
  /** The blob's id, or a submodule's commit. */
  id: string;
}

/** One path that is not as HEAD has it. A rename is a deletion and an addition. */
export interface StatusEntry {
  /** From the repository's root, as `decodePath` spells it. A nested repository or ignored folder ends in "/". */
  path: string;
  kind: "changed" | "unmerged" | "untracked" | "ignored";
  /** git's letter for the index against HEAD: `A`, `D`, `M`, `T` or `U`, or `.` for no change. */
  staged: string;
  /** The same for the file against the index. */
  unstaged: string;
  /** Null where there is none. For an unmerged path, this is our side of the merge. */
  head: GitObject | null;
  /** Null where there is none, as for an unmerged path or after `git add --intent-to-add`. */
  index: GitObject | null;
  /** Null if the file is deleted, untracked or ignored. */
  worktreeMode: string | null;
  /** Null unless the path is a submodule. */
  submodule: { commitChanged: boolean; modified: boolean; untracked: boolean } | null;
}

/** A status, with what it was compared to. */
export interface StatusReport {
  /** The id of HEAD's commit, or null before the first commit. */
  head: string | null;
  /** The branch's short name, or null if HEAD is detached. */
  branch: string | null;
  entries: StatusEntry[];
}

const NO_MODE = "000000";

/** A mode and an id as git prints them, which are zeros for no object. */
export function objectOf(mode = NO_MODE, id = ""): GitObject | null {
  return mode === NO_MODE ? null : { mode, id };
}

/** The two records of tracked paths: how many fields precede the path, and which are HEAD's mode and id. */
const TRACKED = {
  "1": { kind: "changed", fields: 8, headMode: 3, headId: 6, worktreeMode: 5 },
  u: { kind: "unmerged", fields: 10, headMode: 4, headId: 8, worktreeMode: 6 },
} as const;

/** Parses the output of `git status --porcelain=v2 -z --branch --no-renames`. */
export function parsePorcelain(output: string): StatusReport {
  const records = output.split("\0");
  const header = (name: string, absent: string): string | null => {
    const prefix = `# branch.${name} `;
    const value = records.find((record) => record.startsWith(prefix))?.slice(prefix.length) ?? absent;
    return value === absent ? null : value;
  };
  return {
    head: header("oid", "(initial)"),
    branch: header("head", "(detached)"),
    entries: records.filter((record) => record !== "" && !record.startsWith("#")).map(parseEntry),
  };
}

function parseEntry(record: string): StatusEntry {
  const type = record.charAt(0);
  if (type === "1" || type === "u") return parseTracked(record, TRACKED[type]);
  return {
    path: record.slice(2),
    kind: type === "!" ? "ignored" : "untracked",
    staged: ".",
    unstaged: ".",
    head: null,
    index: null,
    worktreeMode: null,
    submodule: null,
  };
}

function parseTracked(record: string, layout: (typeof TRACKED)[keyof typeof TRACKED]): StatusEntry {
  const fields = record.split(" ");
  const field = (at: number): string => fields[at] ?? "";
  const object = (mode: number, id: number): GitObject | null => objectOf(field(mode), field(id));
  const [isSubmodule, commit, modified, untracked] = field(2);
  return {
    path: fields.slice(layout.fields).join(" "),
    kind: layout.kind,
    staged: field(1).charAt(0),
    unstaged: field(1).charAt(1),
    head: object(layout.headMode, layout.headId),
    index: layout.kind === "changed" ? object(4, 7) : null,
    worktreeMode: field(layout.worktreeMode) === NO_MODE ? null : field(layout.worktreeMode),
    submodule:
      isSubmodule === "S"
        ? { commitChanged: commit === "C", modified: modified === "M", untracked: untracked === "U" }
        : null,
  };
}
