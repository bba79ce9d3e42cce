import { createReadStream } from "node:fs";
import { join } from "node:path";
import { askGit, type Checkout } from "./checkout.js";
import { ifPresent, inspect, readText } from "./files.js";

const OBJECT_ID = /^[\da-f]{40,64}$/;
const MAX_STASHES = 10;

/** HEAD's commit, or null before the first. It is read from git's files where that is simple. */
export async function readHead(checkout: Checkout): Promise<string | null> {
  const head = (await readText(join(checkout.gitDir, "HEAD")))?.trim() ?? "";
  const id = head.startsWith("ref: ") ? await readBranch(checkout, head.slice("ref: ".length)) : head;
  if (id && OBJECT_ID.test(id)) return id;
  return (await askGit(checkout, ["rev-parse", "-q", "--verify", "HEAD"], { allowExitCodes: [1] })) || null;
}

async function readBranch({ commonDir }: Checkout, ref: string): Promise<string | undefined> {
  // Where refs are kept in a reftable, HEAD names this placeholder.
  if (ref === "refs/heads/.invalid") return undefined;
  const loose = await readText(join(commonDir, ref));
  if (loose !== undefined) return loose.trim();
  const packed = (await readText(join(commonDir, "packed-refs"))) ?? "";
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

/** The commits of the newest stash entries. */
export async function readStashes(checkout: Checkout): Promise<string[]> {
  const log = (await readText(join(checkout.commonDir, "logs/refs/stash"))) ?? "";
  if (log === "" && (await inspect(join(checkout.commonDir, "reftable")))) {
    const list = await askGit(checkout, ["stash", "list", `-${MAX_STASHES}`, "--format=%H"]);
    return list.split("\n").filter((id) => OBJECT_ID.test(id));
  }
  return (log.match(/(?<=^[\da-f]+ )[\da-f]+/gm) ?? []).slice(-MAX_STASHES);
}

/** A position in HEAD's reflog, for {@link onlyCommittedSince}. */
export async function markReflog({ gitDir }: Checkout): Promise<number> {
  return Number((await inspect(join(gitDir, "logs/HEAD")))?.size ?? 0);
}

/** Whether HEAD has moved since the mark by `git commit` alone, which brings in nobody else's changes. */
export async function onlyCommittedSince({ gitDir }: Checkout, mark: number): Promise<boolean> {
  const since = createReadStream(join(gitDir, "logs/HEAD"), { start: mark, encoding: "utf8" });
  const log = (await ifPresent(since.toArray()))?.join("") ?? "";
  const moves = log.split("\n").filter((line) => line !== "" && !/^(\w+) \1 /.test(line));
  return moves.length > 0 && moves.every((line) => /\tcommit( \((initial|amend)\))?:/.test(line));
}
