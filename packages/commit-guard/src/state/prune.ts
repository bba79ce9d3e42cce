import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../checkout/checkout.js";
import { hasCode, inspect, mapFiles } from "../checkout/files.js";
import { readCache } from "../snapshot/cache.js";
import { onlyStaged } from "../snapshot/parked.js";
import type { Version } from "../snapshot/version.js";
import type { OpenStep } from "../steps/step.js";
import { type AgentRecord, readRecords, recordFile } from "./record.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const RECORD_LIFE_MS = 30 * DAY_MS;

/** Removes other records that have been idle for a month, the contents that nothing refers to, and what crashes left. */
export async function prune(checkout: Checkout, steps: OpenStep[]): Promise<void> {
  const records = await readRecords(checkout).catch((error: unknown) => {
    if (!hasCode(error, "STATE_UNREADABLE")) throw error;
  });
  // A record that we cannot read may refer to anything. Its own guard reports it.
  if (!records) return;
  const isIdle = ({ id, lastActivity }: AgentRecord): boolean =>
    id !== checkout.id && Date.now() - lastActivity > RECORD_LIFE_MS;
  for (const { id } of records.filter(isIdle)) await rm(recordFile(checkout, id), { force: true });

  const versions = [
    ...records.filter((record) => !isIdle(record)).flatMap(versionsIn),
    ...steps.flatMap(({ baseline }) => baseline.files.map(({ version }) => version)),
    ...[...(await readCache(checkout)).values()].map(({ version }) => version),
  ];
  const used = new Set([
    ...versions.flatMap((version) => ("id" in version ? version.id : [])),
    ...steps.flatMap(({ baseline }) => onlyStaged(baseline)),
  ]);
  const contents = join(checkout.state, "contents");
  const unused = (await readdir(contents)).filter((name) => !used.has(name));
  await mapFiles(unused, (name) => rm(join(contents, name), { force: true }));

  const scratch = join(checkout.state, "scratch");
  for (const name of await readdir(scratch)) {
    const age = Date.now() - Number((await inspect(join(scratch, name)))?.mtimeMs);
    if (age > DAY_MS) await rm(join(scratch, name), { recursive: true, force: true });
  }
}

function versionsIn({ edits, undone, bystanders, shelved = [] }: AgentRecord): Version[] {
  return [
    ...[...edits, ...undone.flat()].flatMap(({ before, after }) => [before, after]),
    ...edits.flatMap(({ parked = [] }) => parked.flatMap(({ base, version }) => [base, version])),
    ...edits.flatMap(({ unstaged }) => unstaged?.version ?? []),
    ...[...bystanders, ...shelved].map(({ version }) => version),
  ];
}
