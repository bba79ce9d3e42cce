import { privateRef, strayRef } from "../journal/describe.js";
import type { IsolatedRun } from "../journal/run.js";
import { inRepository, withWorktreeList } from "./git.js";

/** The commits that a run's refs point to. A ref that does not exist has none. */
interface Refs {
  branch?: string;
  private?: string;
  strays?: string;
}

function namesOf({ branch, runId }: IsolatedRun): Required<Refs> {
  return { branch: `refs/heads/${branch}`, private: privateRef(runId), strays: strayRef(runId) };
}

/** Where the run's refs point now. */
export async function readRefs(run: IsolatedRun): Promise<Refs> {
  const names = namesOf(run);
  const args = ["for-each-ref", "--format=%(refname) %(objectname)", ...Object.values(names)];
  const lines = (await inRepository(run.worktree).text(args)).split("\n");
  const ids = new Map(lines.map((line) => line.split(" ") as [string, string]));
  return { branch: ids.get(names.branch), private: ids.get(names.private), strays: ids.get(names.strays) };
}

/** Creates, moves and deletes the run's refs in one transaction, which fails if someone has moved one meanwhile. */
export async function moveRefs(run: IsolatedRun, from: Refs, to: Refs): Promise<void> {
  const names = namesOf(run);
  const commands = (["branch", "private", "strays"] as const)
    .filter((ref) => from[ref] !== to[ref])
    .map((ref) =>
      to[ref]
        ? `update ${names[ref]} ${to[ref]} ${from[ref] ?? ""}\n`
        : `delete ${names[ref]} ${from[ref]}\n`,
    );
  if (commands.length > 0)
    await inRepository(run.worktree).update(["update-ref", "--stdin"], commands.join(""));
}

/** Deletes the run's refs. */
export async function deleteRefs(run: IsolatedRun, { keepStrays = false } = {}): Promise<void> {
  const refs = await readRefs(run);
  await moveRefs(run, refs, keepStrays ? { strays: refs.strays } : {});
}

/** The folder, other than the run's own, in which someone has the run's branch checked out. */
export async function findOtherCheckout(run: IsolatedRun): Promise<string | undefined> {
  const { worktree } = run;
  const list = await withWorktreeList(worktree, () =>
    inRepository(worktree).text(["worktree", "list", "--porcelain"]),
  );
  return list
    .split("\n\n")
    .filter((entry) => entry.split("\n").includes(`branch ${namesOf(run).branch}`))
    .map((entry) => entry.slice("worktree ".length, entry.lastIndexOf("\nHEAD ")))
    .find((path) => path !== worktree.path);
}

/** Why the branch is no longer ours to delete or reset, if someone has taken it up. */
export async function whyBranchMustStay(run: IsolatedRun): Promise<string | undefined> {
  const { branch, saved, worktree } = run;
  const tip = (await readRefs(run)).branch;
  if (!tip) return undefined;
  const checkout = await findOtherCheckout(run);
  if (checkout) return `${branch} is checked out in ${checkout}. Switch to another branch there first.`;
  // While its worktree is in use, the run itself may have moved the branch.
  if (run.folder === "used" || tip === saved?.tip || tip === worktree.head) return undefined;
  return `${branch} has changed since the run ended. Rename or delete it yourself first.`;
}
