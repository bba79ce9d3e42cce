import { join } from "node:path";
import type { Checkout } from "../checkout/checkout.js";
import { readJson, writeJson } from "../state/json.js";
import type { Version } from "./version.js";

/** By path: a stored version, and the stat data for which it holds. */
export type Cache = Map<string, { stat: string; version: Version }>;

/** What earlier snapshots found. */
export async function readCache({ state }: Checkout): Promise<Cache> {
  return new Map(await readJson<Cache>(join(state, "cache.json"), "cache"));
}

/** Replaces the part of the cache that a snapshot covered by what it found. */
export async function updateCache(
  { state }: Checkout,
  { old, found, covers }: { old: Cache; found: Cache; covers(path: string): boolean },
): Promise<void> {
  const cache = new Map([...[...old].filter(([path]) => !covers(path)), ...found]);
  if (cache.size === old.size && [...found].every(([path, { stat }]) => old.get(path)?.stat === stat)) return;
  await writeJson(join(state, "cache.json"), "cache", [...cache]);
}
