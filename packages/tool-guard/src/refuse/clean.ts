import { join } from "node:path";
import { exists, isInside } from "@handrail/basics";
import type { CommandEffect } from "@handrail/checkout-guard";
import type { Harm } from "./harm.js";
import type { PersonsWork } from "./persons-work.js";
import { harmOfRemoval } from "./removals.js";

/** The harm of `git clean`: ignored files, nested repositories, and the person's untracked files. */
export async function harmOfClean(
  effect: Extract<CommandEffect, { type: "clean" }>,
  work: PersonsWork,
): Promise<Harm | undefined> {
  const { operation, folder, pathspecs, untracked, ignored, folders, repositories, keep } = effect;
  const { checkout, around } = work;
  const rules = [
    ...(ignored ? [] : ["--exclude-standard"]),
    ...keep.map((pattern) => `--exclude=${pattern}`),
  ];
  const targets: string[] = [];
  for (const { path, isFolder } of await checkout.untracked(folder, pathspecs, rules)) {
    const isRepository = isFolder && (await exists(join(path, ".git")));
    if ((isFolder && !folders) || (isRepository && !repositories)) continue;
    const harm = isRepository ? await harmOfRemoval({ operation, path }, around) : undefined;
    if (harm) return harm;
    if (!isRepository) targets.push(path);
  }
  const isCleaned = ({ path }: { path: string }): boolean => targets.some((target) => isInside(target, path));
  const lost = ignored ? (await work.ignoredIn(folder, pathspecs)).filter(isCleaned) : [];
  if (lost.length > 0) return { type: "clean-ignored", operation, paths: lost.map(({ path }) => path) };
  const files = untracked ? await work.in(folder, pathspecs) : [];
  return work.discard(
    operation,
    files.filter((file) => file.untracked && isCleaned(file)),
  );
}
