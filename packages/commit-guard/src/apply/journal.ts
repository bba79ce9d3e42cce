import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { GitError, type GitObject } from "@handrail/git-runner";
import { type Checkout, unhurried } from "../checkout/checkout.js";
import { resolveCommit } from "../checkout/objects.js";
import { readJson, writeJson } from "../log/json.js";
import type { Log } from "../log/log.js";
import type { Hidden } from "../observe/index-file.js";
import { updateIndex } from "./real-index.js";

/** One path of a commit that has been made, and how the real index must follow. */
export interface CommittedFile {
  path: string;
  commit: GitObject | null;
  from: GitObject | null;
  to: GitObject | null;
  /** What the entry must keep. */
  flags?: Hidden["flags"];
}

/** A commit that HEAD is about to move to, and all that must follow once it has. */
export interface Journal {
  parent: string | null;
  sha: string;
  files: CommittedFile[];
  /** When the commit was planned, and the stamp of the real index then. */
  at: number;
  indexStamp: string;
}

/** A killed process's `update-ref` may still be on its way, so its journal is kept for this long. */
const PATIENCE_MS = 60 * 60 * 1000;
const MAX_TRIES = 2;

/** Moves HEAD to the commit and brings the real index along. False if HEAD is no longer at the commit's parent. */
export async function publish(log: Log, journal: Journal, subject: string): Promise<boolean> {
  const checkout = unhurried(log.checkout);
  const { parent, sha } = journal;
  await writeJson(fileOf(checkout, sha), "journal", journal);
  const reason = `commit${parent ? "" : " (initial)"}: ${subject}`;
  try {
    await checkout.git(["update-ref", "-m", reason, "HEAD", sha, parent ?? ""], {
      onParentDeath: "finish",
    });
  } catch (error) {
    // A killed run of this same commit may have got there first.
    const head = await resolveCommit(checkout, "HEAD");
    if (head !== sha) {
      await rm(fileOf(checkout, sha), { force: true });
      if (head === parent) throw error;
      return false;
    }
  }
  await complete(log, journal);
  return true;
}

/** Completes the commits whose process died, or could not get the index, after HEAD had moved. */
export async function finishInterruptedCommits(log: Log): Promise<void> {
  const { checkout } = log;
  const folder = join(checkout.state, "commits");
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const journal = /^\w+\.json$/.test(name) && (await readJson<Journal>(join(folder, name), "journal"));
    if (!journal) continue;
    const head = await resolveCommit(checkout, "HEAD");
    if (head === journal.parent && Date.now() - journal.at < PATIENCE_MS) continue;
    if (head && (await isAncestor(checkout, journal.sha, head)))
      await complete(log, { ...journal, indexStamp: "" }, 1);
    else await rm(join(folder, name));
  }
}

async function complete(log: Log, journal: Journal, tries = MAX_TRIES): Promise<void> {
  const checkout = unhurried(log.checkout);
  const isIndexUpdated = await updateIndex(checkout, journal, tries);
  const { sha, files } = journal;
  const staged = (file: CommittedFile): GitObject | null => (isIndexUpdated ? file.to : file.from);
  await log.append([
    { type: "committed", sha, files: files.map((file) => [file.path, file.commit, staged(file)]) },
  ]);
  if (isIndexUpdated) await rm(fileOf(checkout, journal.sha), { force: true });
}

async function isAncestor(checkout: Checkout, sha: string, head: string): Promise<boolean> {
  try {
    await checkout.git(["merge-base", "--is-ancestor", sha, head]);
    return true;
  } catch (error) {
    // Git says 1 for no, and 128 for a commit that never landed and has been pruned.
    if (error instanceof GitError && error.code === "FAILED" && error.exitCode !== null) return false;
    throw error;
  }
}

function fileOf({ state }: Checkout, sha: string): string {
  return join(state, "commits", `${sha}.json`);
}
