import { lstat, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { exists, unlessMissing } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import { Git } from "../worktree/git.js";
import { lendKeys } from "../worktree/keys.js";
import { listSubmodules } from "./list.js";

/** A checkout of the person's, and its counterpart in the worktree. */
interface Pair {
  from: string;
  to: string;
}

/** Not even a partial clone may reach for the network. */
const LOCAL_ONLY = { GIT_ALLOW_PROTOCOL: "file" };

/** Fills each submodule, at any depth, from the person's copy of it. Gives the paths of those that stay empty. */
export async function fillSubmodules(git: Git, { from, to }: Pair, signal?: AbortSignal): Promise<string[]> {
  const empty: string[] = [];
  for (const { path, commit } of await listSubmodules(git, to)) {
    const pair = { from: join(from, path), to: join(to, path) };
    // It is outside a sparse checkout, or the person has put something else in its place.
    const isFolder = (await unlessMissing(lstat(pair.to)))?.isDirectory();
    if (!isFolder || (await readdir(pair.to)).length > 0) continue;
    const inner = new Git(pair.to, LOCAL_ONLY, signal);
    if (await fill(inner, pair, commit)) {
      empty.push(...(await fillSubmodules(inner, pair, signal)).map((below) => `${path}/${below}`));
    } else empty.push(path);
  }
  return empty;
}

/** A clone of its own, since `git submodule update` in a worktree of the person's would rewrite their settings. */
async function fill(git: Git, { from, to }: Pair, commit: string): Promise<boolean> {
  if (!(await exists(join(from, ".git")))) return false;
  try {
    await git.bytes(["clone", "--quiet", "--no-checkout", "--template=", "--origin=origin", "--", from, "."]);
    // All that it starts with is on a remote's refs, which is how the run's own commits are told apart.
    const starts = `update refs/remotes/checkout/head HEAD\nupdate refs/remotes/checkout/recorded ${commit}\n`;
    await git.bytes(["update-ref", "--stdin"], { input: starts });
    const person = new Git(from);
    const settings = [
      "config",
      "-z",
      "--local",
      "--get-regexp",
      "^(filter\\.|submodule\\.|remote\\.origin\\.url$)",
    ];
    for (const setting of await person.paths(settings, { allowExitCodes: [1] })) {
      const [key = "", ...value] = setting.split("\n");
      await git.bytes(["config", "--", key, value.length > 0 ? value.join("\n") : "true"]);
    }
    await lendKeys(from, join(to, ".git"));
    await git.bytes(["checkout", "--quiet", "--force", "--detach", commit]);
    return true;
  } catch (error) {
    if (!(error instanceof GitError) || error.code === "ABORTED") throw error;
    await rm(to, { recursive: true, force: true });
    await mkdir(to);
    return false;
  }
}
