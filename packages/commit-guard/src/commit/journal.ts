import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { GitError } from "@handrail/git-runner";
import { type Checkout, runGit } from "../checkout/checkout.js";
import { groupBy, ifPresent } from "../checkout/files.js";
import { sameObject } from "../checkout/objects.js";
import { readHead } from "../checkout/refs.js";
import { readJson, writeJson } from "../state/json.js";
import type { Ledger } from "../state/ledger.js";
import { writeRecord } from "../state/record.js";
import type { CommittedFile } from "./build.js";
import { indexRecords, indexStamp } from "./index-file.js";
import { waitForIndex } from "./refusal.js";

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
/** A pipe takes this much in one write. With more, our death could leave git half a path to act on. */
const MAX_INPUT_BYTES = 48 * 1024;
const MAX_TRIES = 2;

/** Moves HEAD to the commit and brings the real index along. False if HEAD is no longer at the commit's parent. */
export async function publish(ledger: Ledger, journal: Journal, subject: string): Promise<boolean> {
  const checkout = { ...ledger.checkout, signal: undefined };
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
  const checkout = { ...ledger.checkout, signal: undefined };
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

/** False if the index cannot be written, as while another process keeps it locked. The journal then stays, for the next call. */
async function updateIndex(checkout: Checkout, journal: Journal, tries: number): Promise<boolean> {
  for (let attempt = 0; attempt < tries; attempt++) {
    if (!(await waitForIndex(checkout))) continue;
    const isAsPlanned = journal.indexStamp === (await indexStamp(checkout));
    const files = isAsPlanned ? journal.files : await stillToUpdate(checkout, journal.files);
    try {
      for (const input of inBatches(indexRecords(files, journal.sha.length))) {
        await runGit(checkout, ["update-index", "-z", "--index-info"], { input, onParentDeath: "finish" });
      }
      return true;
    } catch (error) {
      // HEAD has moved, so the commit stands whatever keeps the index from following, such as a full disk.
      if (!(error instanceof GitError)) throw error;
    }
  }
  return false;
}

/** Leaves out what the person has staged or committed anew since the plan. */
async function stillToUpdate({ git }: Checkout, files: CommittedFile[]): Promise<CommittedFile[]> {
  const entries = await git.status({ paths: files.map(({ path }) => path) });
  const staged = new Map(
    entries.filter(({ kind }) => kind === "changed").map((entry) => [entry.path, entry]),
  );
  return files.filter(({ path, commit, from }) => {
    const entry = staged.get(path);
    return entry && sameObject(entry.head, commit) && sameObject(entry.index, from);
  });
}

function inBatches(records: Buffer[]): Buffer[] {
  const batches: Buffer[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const record of records) {
    if (size + record.length > MAX_INPUT_BYTES) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(record);
    size += record.length;
  }
  return batches.map((batch) => Buffer.concat(batch));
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
