import { decodePath, type GitObject } from "@handrail/git-runner";
import type { Checkout } from "../checkout/checkout.js";
import type { Entry, Seen } from "../log/entry.js";
import { versionOf } from "../log/version.js";

const RENAME = /:(\d+) (\d+) (\w+) (\w+) R\d*\0([^\0]*)\0([^\0]*)\0/g;
/** Each costs a run of git. */
const MAX_COMMITS = 5;

/** Adds to a look the new names of those of its files that commits have renamed, which were never dirty. */
export async function noteRenamedInCommits({ git }: Checkout, seen: Seen, past: Entry[]): Promise<void> {
  const gone = new Map(seen.files.filter(([, { disk, isUnlisted }]) => isUnlisted && disk.kind === "absent"));
  if (gone.size === 0 || !seen.head) return;
  const known = new Set(seen.files.map(([path]) => path));
  /** By path: the last commit that is known to have held it. */
  const holders = new Map<string, string>();
  const note = (
    path: string,
    commit: string | null | undefined,
    object: GitObject | null | undefined,
  ): void => {
    known.add(path);
    if (commit && object && gone.has(path)) holders.set(path, commit);
    else if (object === null) holders.delete(path);
  };
  for (const entry of past) {
    if (entry.type === "seen") for (const [path, { head }] of entry.files) note(path, entry.head, head);
    if (entry.type === "committed") for (const [path, head] of entry.files) note(path, entry.sha, head);
  }
  for (const commit of [...new Set(holders.values())].slice(-MAX_COMMITS)) {
    const args = [
      "diff-tree",
      "-r",
      "-z",
      "--raw",
      "--no-abbrev",
      "-M",
      "--diff-filter=R",
      commit,
      seen.head,
    ];
    const output = decodePath(await git(args, { allowExitCodes: [128] }));
    for (const [, oldMode = "", mode = "", oldId = "", id = "", from = "", to = ""] of output.matchAll(
      RENAME,
    )) {
      if (holders.get(from) !== commit || known.has(to)) continue;
      Object.assign(gone.get(from) ?? {}, { was: { mode: oldMode, id: oldId } });
      const head = { mode, id };
      seen.files.push([to, { disk: versionOf(head), head, index: head, was: null, isUnlisted: true }]);
    }
  }
}
