import { createHash } from "node:crypto";
import { decodePath, encodePath, GitError, type GitObject, literalPathspecs } from "@handrail/git-runner";
import { askGit, type Checkout, runGit } from "./checkout.js";

/** What a path holds on the two sides of a comparison. */
export interface TreeChange {
  from: GitObject | null;
  to: GitObject | null;
}

const MAX_PATHSPECS = 100;
const MAX_BATCH_BYTES = 64 * 1024 * 1024;

/** The id that git gives to this content. */
export function objectId(content: Buffer, algorithm = "sha1", type = "blob"): string {
  return createHash(algorithm).update(`${type} ${content.length}\0`).update(content).digest("hex");
}

/** Whether two entries, either of which may be missing, have the same content and mode. */
export function sameObject(a: GitObject | null, b: GitObject | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** The tree with no files, in the object format of `sibling`. Git knows it without its being stored. */
export function emptyTree(sibling: string): string {
  return objectId(Buffer.alloc(0), sibling.length === 40 ? "sha1" : "sha256", "tree");
}

/** Runs one of git's raw diffs, such as `["diff-tree", a, b]`, for at least `paths`. */
export async function readChanges(
  checkout: Checkout,
  [verb = "", ...args]: string[],
  { paths = ["."], env }: { paths?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<Map<string, TreeChange>> {
  const options = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
  const output = await runGit(checkout, [verb, ...options, ...args, "--", ...covering(paths)], { env });
  const changes = new Map<string, TreeChange>();
  for (const match of decodePath(output).matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g)) {
    const [, fromMode = "", toMode = "", fromId = "", toId = "", path = ""] = match;
    changes.set(path, { from: entry(fromMode, fromId), to: entry(toMode, toId) });
  }
  return changes;
}

/** What differs between two commits in at least `paths`. Null stands for the time before the first commit. */
export async function readHeadMove(
  checkout: Checkout,
  [from, to]: readonly [string | null, string | null],
  paths: string[],
): Promise<Map<string, TreeChange> | undefined> {
  if (from === to) return new Map();
  const empty = emptyTree(from ?? to ?? "");
  try {
    return await readChanges(checkout, ["diff-tree", from ?? empty, to ?? empty], { paths });
  } catch (error) {
    // A commit that was rewritten since may have been pruned.
    if (error instanceof GitError && /bad object|unable to read/.test(error.stderr)) return undefined;
    throw error;
  }
}

function entry(mode: string, id: string): GitObject | null {
  return /^0+$/.test(mode) ? null : { mode, id };
}

/** Pathspecs that a command line can carry: a long list, or a name that is not UTF-8, gives way to folders. */
export function covering(paths: string[]): string[] {
  const parent = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/"))) || ".";
  let list = [...new Set(paths)];
  while (list.length > MAX_PATHSPECS || list.some((path) => /\p{Surrogate}/u.test(path))) {
    list = [...new Set(list.map(parent))];
  }
  return literalPathspecs(list);
}

/** The id and size of the blob that each name, such as `HEAD:a.txt`, stands for. */
export async function findBlobs(
  checkout: Checkout,
  names: string[],
): Promise<Map<string, { id: string; size: number }>> {
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
  const found = new Map<string, { id: string; size: number }>();
  if (asked.length === 0) return found;
  const answers = await askGit(checkout, ["cat-file", "--batch-check"], {
    input: encodePath(`${asked.join("\n")}\n`),
  });
  for (const [index, answer] of answers.split("\n").entries()) {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(answer) ?? [];
    if (id) found.set(asked[index] as string, { id, size: Number(size) });
  }
  return found;
}

/** The content of those blobs that exist and are within the size limit. */
export async function readBlobs(checkout: Checkout, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  const waiting = [...(await findBlobs(checkout, ids)).values()].filter(
    ({ size }) => size <= checkout.maxFileBytes,
  );
  while (waiting.length > 0) {
    let count = 0;
    for (let total = 0; count < waiting.length && total < MAX_BATCH_BYTES; count++)
      total += waiting[count]?.size ?? 0;
    const batch = waiting.splice(0, count);
    const input = batch.map(({ id }) => `${id}\n`).join("");
    const maxOutputBytes = 2 * MAX_BATCH_BYTES + checkout.maxFileBytes;
    const output = await runGit(checkout, ["cat-file", "--batch", "--buffer"], { input, maxOutputBytes });
    let position = 0;
    for (const { id, size } of batch) {
      const start = output.indexOf("\n", position) + 1;
      blobs.set(id, output.subarray(start, start + size));
      position = start + size + 1;
    }
  }
  return blobs;
}
