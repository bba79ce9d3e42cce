import { readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { decodePath, encodePath, type StatusEntry } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { withScratch } from "../save/trees.js";
import { sourceOf } from "./carry.js";
import type { Git } from "./git.js";

const LIST = ".worktreeinclude";
/** A line end that git does not take for one. */
const BARE_CR = /\r(?!\r*\n)/;

/** A list's text, and the way from the top of the checkout to its folder. */
interface List {
  folder: string;
  text: string;
}

/** The ignored files that a `.worktreeinclude`, at the top or in the workspace, names in gitignore's syntax. */
export async function listIncluded(
  person: Git,
  worktree: Worktree,
  status: StatusEntry[],
): Promise<string[]> {
  const lists = await readLists(worktree);
  if (lists.length === 0) return [];
  const match = (rules: string): Promise<Buffer> =>
    person.bytes(["ls-files", "-z", "--others", "--ignored", rules]);
  const output = lists.some(({ text }) => BARE_CR.test(text))
    ? await withScratch(tmpdir(), async (dir) => {
        await writeFile(join(dir, LIST), encodePath(lists.flatMap(rulesFromTop).join("\n")));
        return match(`--exclude-from=${join(dir, LIST)}`);
      })
    : await match(`--exclude-per-directory=${LIST}`);
  const notIgnored = new Set(status.filter(({ kind }) => kind === "untracked").map(({ path }) => path));
  return decodePath(output)
    .split("\0")
    .filter((path) => path !== "" && !path.endsWith("/") && !notIgnored.has(path));
}

async function readLists(worktree: Worktree): Promise<List[]> {
  const [root, prefix] = [sourceOf(worktree), worktree.prefix];
  const lists: List[] = [];
  for (const folder of new Set(["", prefix])) {
    const file = join(root, folder, LIST);
    const content = await unlessMissing(readFile(file));
    if (content?.includes(0))
      throw new Error(`${file} is in UTF-16, which git cannot read. Save it as UTF-8.`);
    if (content) lists.push({ folder, text: decodePath(content).replace(/^\ufeff/, "") });
  }
  return lists;
}

/** A list's rules, rewritten to mean the same when read from the top of the checkout. */
function rulesFromTop({ folder, text }: List): string[] {
  const base = `/${folder.replace(/[\\*?[]/g, "\\$&")}`;
  const rules = text.split(/[\r\n]/).filter((line) => line.trim() !== "" && !line.startsWith("#"));
  return rules.map((rule) => {
    const negation = rule.startsWith("!") ? "!" : "";
    const pattern = rule.slice(negation.length);
    const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
    return negation + base + (isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`);
  });
}
