// Whose work a checkout holds, by commit-guard's record.
import { resolve } from "node:path";
import { isInside } from "@handrail/basics";
import { GitCommitGuard } from "@handrail/commit-guard";
import { SpawnGitRunner } from "@handrail/git-runner";
import type { Checkout, DirtyFile } from "./checkout.js";
import type { Surroundings } from "./surroundings.js";

/** Where a file holds work that is not surely an agent's. */
interface Stake {
  onDisk: boolean;
  inIndex: boolean;
  doubtful: boolean;
}

export async function ownersOf(
  files: readonly DirtyFile[],
  checkout: Checkout,
  around: Surroundings,
): Promise<(path: string) => Stake> {
  const own = await around.isOwn(checkout);
  const base = own ? around.workspace : checkout.root;
  const guard = own
    ? await around.settings.commitGuard()
    : new GitCommitGuard(base, { id: around.settings.id });
  const persons = new Set(
    files.length > 0 ? (await guard.personsWork(around.options)).map((path) => resolve(base, path)) : [],
  );
  return (path) => {
    const isPersons = !isInside(base, path) || persons.has(path);
    return { onDisk: isPersons, inIndex: isPersons, doubtful: false };
  };
}

export async function isHeadAgents(_checkout: Checkout, _around: Surroundings): Promise<boolean> {
  return false;
}

export async function stashOf(
  { root }: Checkout,
  { options }: Surroundings,
): Promise<{ ref: string; sha: string; message: string; owner: "agent" | "person" }[]> {
  const { stdout } = await new SpawnGitRunner(root).run(
    ["stash", "list", "--format=%gd%x00%H%x00%gs"],
    options,
  );
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [ref = "", sha = "", message = ""] = line.split("\0");
      return { ref, sha, message, owner: "person" };
    });
}
