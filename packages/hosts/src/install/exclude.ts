import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findCheckout, pathWithin, realPath, unlessMissing } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";
import { literalPathspec, SpawnGitRunner } from "@handrail/git-runner";

const REMARK = "# Handrail's hooks, which name paths of this machine";

/** Keeps a file that we make out of `git status`, in this clone alone. */
export function hideFromGit(path: string): Promise<void> {
  return editExcludes(path, (text, lines) =>
    text.includes(lines) ? text : `${text}${/[^\n]$/.test(text) ? "\n" : ""}${lines}`,
  );
}

/** The reverse of {@link hideFromGit}. */
export function showToGit(path: string): Promise<void> {
  return editExcludes(path, (text, lines) => text.replace(lines, ""));
}

/** Whether a file is under version control, and so shared with others. Undefined where git fails to say. */
export async function isTracked(path: string): Promise<boolean | undefined> {
  const folder = await realPath(dirname(path));
  const checkout = await findCheckout(folder);
  if (!checkout) return false;
  const pathspec = literalPathspec(pathWithin(checkout.root, join(folder, basename(path))) ?? ".");
  const listing = await new SpawnGitRunner(checkout.root)
    .run(["ls-files", "--", pathspec])
    .catch(() => undefined);
  return listing && listing.stdout !== "";
}

async function editExcludes(path: string, edit: (text: string, lines: string) => string): Promise<void> {
  const folder = await realPath(dirname(path));
  const checkout = await findCheckout(folder);
  const inside = checkout && pathWithin(checkout.root, join(folder, basename(path)));
  if (!checkout || !inside) return;
  const pattern = inside.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?");
  const file = join(checkout.commonDir, "info", "exclude");
  // As Latin-1, each byte is one character, and comes back as it was.
  const text = (await unlessMissing(readFile(file, "latin1"))) ?? "";
  const edited = edit(text, Buffer.from(`${REMARK}\n/${pattern}\n`).toString("latin1"));
  if (edited !== text) await writeFileAtomic(file, Buffer.from(edited, "latin1"));
}
