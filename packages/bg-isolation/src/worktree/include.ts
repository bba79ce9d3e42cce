import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodePath, type StatusEntry } from "@handrail/git-runner";
import { unlessMissing } from "../faults.js";
import type { Worktree } from "../journal/events.js";
import { Git } from "./git.js";

const LIST = ".worktreeinclude";

/** The ignored files that a `.worktreeinclude`, at the top or in the workspace, names in gitignore's syntax. */
export async function listIncluded({ root, prefix }: Worktree, status: StatusEntry[]): Promise<string[]> {
  let hasList = false;
  for (const file of new Set([join(root, LIST), join(root, prefix, LIST)])) {
    const content = await unlessMissing(readFile(file));
    if (content?.includes(0))
      throw new Error(`${file} is in UTF-16, which git cannot read. Save it as UTF-8.`);
    hasList ||= content !== undefined;
  }
  if (!hasList) return [];
  const args = ["ls-files", "-z", "--others", "--ignored", `--exclude-per-directory=${LIST}`];
  const named = decodePath(await new Git(root).bytes(args)).split("\0");
  const notIgnored = new Set(status.filter(({ kind }) => kind === "untracked").map(({ path }) => path));
  return named.filter((path) => path !== "" && !path.endsWith("/") && !notIgnored.has(path));
}
