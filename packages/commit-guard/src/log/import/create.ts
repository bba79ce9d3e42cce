import { mkdir, readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tolerate, unlessMissing } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";
import type { Checkout } from "../../checkout/checkout.js";
import { compareCommits } from "../../checkout/objects.js";
import { writeEntries } from "../file.js";
import { readJson, writeJson } from "../json.js";
import { convert } from "./convert.js";
import type { AgentRecord, OpenStep } from "./released.js";
import type { Trees } from "./writer.js";

/** The first version reads this file before any other, and refuses a higher number. Its pruning would empty the store. */
const TOO_NEW = `${JSON.stringify({ version: 2, format: "commit-guard/steps", data: {} })}\n`;

/**
 * Makes the state folder and, if the first version has stored anything or `when` says so, the log. Says whether there
 * is one now. The caller holds the lock, which the first version takes too.
 */
export async function createLog(checkout: Checkout, when: "always" | "if-released"): Promise<boolean> {
  const { state } = checkout;
  await mkdir(join(state, "contents"), { recursive: true, mode: 0o700 });
  await writeFile(join(state, ".gitignore"), "*\n", { mode: 0o600 });
  const [stepsFile, keptFile, folder] = ["steps.json", "steps.v1.json", "records"].map((name) =>
    join(state, name),
  ) as [string, string, string];
  const names = (await unlessMissing(readdir(folder)))?.filter((name) => name.endsWith(".json"));
  const current = await readJson<{ steps: OpenStep[] }>(stepsFile, "steps");
  if (!names && !current && when === "if-released") return false;

  // In this order, a kill at any point leaves either the old state whole or the new.
  if (current) await writeJson(keptFile, "steps", current);
  await writeFileAtomic(stepsFile, TOO_NEW, { mode: 0o600 });
  const steps = (await readJson<{ steps: OpenStep[] }>(keptFile, "steps"))?.steps ?? [];
  const records = new Map<string, AgentRecord>();
  for (const name of names ?? []) {
    const record = await readJson<AgentRecord>(join(folder, name), "record");
    if (Array.isArray(record?.edits)) records.set(name, record);
  }
  await writeEntries(
    state,
    convert([...records.values()], steps, await readTrees(checkout, [...records.values()])),
  );
  // A damaged record stays where it is, and harms no other.
  for (const file of [
    ...[...records.keys()].map((name) => join(folder, name)),
    keptFile,
    join(state, "cache.json"),
  ])
    await rm(file, { force: true });
  await tolerate(rmdir(folder), "ENOENT", "ENOTEMPTY");
  return true;
}

async function readTrees(checkout: Checkout, records: AgentRecord[]): Promise<Trees> {
  const wanted = new Map<string, Set<string>>();
  for (const { edits, undone } of records) {
    const want = (commit: string | null | undefined, path: string) =>
      commit && wanted.set(commit, (wanted.get(commit) ?? new Set()).add(path));
    for (const { path, heads, committed } of edits)
      for (const commit of [...heads, committed]) want(commit, path);
    for (const { path } of undone.flat()) want(edits.at(-1)?.heads[1], path);
  }
  const trees: Trees = new Map();
  for (const [commit, paths] of wanted)
    trees.set(commit, await compareCommits(checkout, [null, commit], [...paths]));
  return trees;
}
