import { join } from "node:path";
import { GitError } from "@handrail/git-runner";
import { type Checkout, digest } from "../checkout/checkout.js";
import { inspect, mapFiles } from "../checkout/files.js";
import { onDisk, parentsOf } from "../checkout/paths.js";
import type { Version } from "../log/version.js";

/** A version of a submodule or nested repository that changes whenever its HEAD or a dirty file in it does. */
export async function readNested(checkout: Checkout, path: string): Promise<Version> {
  const cwd = join(checkout.root, path);
  if (!(await inspect(onDisk(checkout.root, `${path}/.git`)))) return { kind: "nested", stamp: "empty" };
  try {
    const { head, entries } = await checkout.runner().statusReport({ cwd, signal: checkout.signal });
    const stamps = await mapFiles(entries, async (entry) => {
      const stats = await inspect(onDisk(cwd, entry.path));
      return `${entry.path}:${stats?.size}:${stats?.ctimeNs}`;
    });
    return { kind: "nested", stamp: digest([head, ...stamps].join("\0")) };
  } catch (error) {
    // A broken or foreign repository in the workspace must not stop the work around it.
    if (error instanceof GitError && error.code !== "ABORTED") return { kind: "nested", stamp: error.code };
    throw error;
  }
}

/** Makes a function that finds the submodule or nested repository which holds a path, if one does. */
export function nestedRootFinder({ root }: Checkout): (path: string) => Promise<string | undefined> {
  const answers = new Map<string, Promise<unknown>>();
  return async (path) => {
    for (const parent of parentsOf(path)) {
      if (!answers.has(parent)) answers.set(parent, inspect(onDisk(root, `${parent}/.git`)));
      if (await answers.get(parent)) return parent;
    }
    return undefined;
  };
}
