import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { GitError } from "@handrail/git-runner";
import { type Checkout, runGit, unhurried } from "../checkout/checkout.js";
import { groupBy, ifPresent } from "../checkout/files.js";
import { readHead } from "../checkout/refs.js";
import { readJson, writeJson } from "../state/json.js";
import type { Ledger } from "../state/ledger.js";
import { writeRecord } from "../state/record.js";
import type { CommittedFile } from "./build.js";
import { updateIndex } from "./real-index.js";

/** A commit that HEAD is about to move to, and all that must follow once it has. */
export interface Journal {
  record: string;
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
export async function publish(ledger: Ledger, journal: Journal, subject: string): Promise<boolean> {
  const checkout = unhurried(ledger.checkout);
  const { parent, sha } = journal;
  await writeJson(fileOf(checkout, sha), "journal", journal);
  const reason = `commit${parent ? "" : " (initial)"}: ${subject}`;
  try {
    await runGit(checkout, ["update-ref", "-m", reason, "HEAD", sha, parent ?? ""], {
      onParentDeath: "finish",
    });
  } catch (error) {
    // A killed run of this same commit may have got there first.
    const head = await readHead(checkout);
    if (head !== sha) {
      await rm(fileOf(checkout, sha), { force: true });
      if (head === parent) throw error;
      return false;
    }
  }
  await complete(ledger, journal);
  ledger.wantsPruning = true;
  return true;
}

/** Completes the commits whose process died, or could not get the index, after HEAD had moved. */
export async function finishInterruptedCommits(ledger: Ledger): Promise<void> {
  const { checkout } = ledger;
  const folder = join(checkout.state, "commits");
  for (const name of (await ifPresent(readdir(folder))) ?? []) {
    const journal = /^\w+\.json$/.test(name) && (await readJson<Journal>(join(folder, name), "journal"));
    if (!journal) continue;
    const head = await readHead(checkout);
    if (head === journal.parent && Date.now() - journal.at < PATIENCE_MS) continue;
    if (head && (await isAncestor(checkout, journal.sha, head)))
      await complete(ledger, { ...journal, indexStamp: "" }, 1);
    else await rm(join(folder, name));
  }
}

async function complete(ledger: Ledger, journal: Journal, tries = MAX_TRIES): Promise<void> {
  const checkout = unhurried(ledger.checkout);
  const isIndexUpdated = await updateIndex(checkout, journal, tries);
  const record = await ledger.read(journal.record);
  const editsOf = groupBy(
    record.edits.filter(({ at }) => at <= journal.at),
    ({ path }) => path,
  );
  for (const { path } of journal.files)
    Object.assign(editsOf.get(path)?.at(-1) ?? {}, { committed: journal.sha });
  await writeRecord(checkout, record);
  if (isIndexUpdated) await rm(fileOf(checkout, journal.sha), { force: true });
}

async function isAncestor(checkout: Checkout, sha: string, head: string): Promise<boolean> {
  try {
    await runGit(checkout, ["merge-base", "--is-ancestor", sha, head]);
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
