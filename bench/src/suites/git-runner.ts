import { spawn } from "node:child_process";
import { once } from "node:events";
import { SpawnGitRunner } from "@handrail/git-runner";
import { tmpRepo } from "@handrail/testkit";
import { simpleGit } from "simple-git";
import { largeRepo } from "../large-repo.js";
import { medians, type Suite, sizeOf, time } from "../measure.js";

async function bareGit(cwd: string, args: string[]): Promise<void> {
  const child = spawn("git", args, { cwd });
  await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, "close")]);
}

export const suite: Suite = async function* (scale) {
  const { dir } = tmpRepo({ "a.txt": "a\n" });
  const args = ["rev-parse", "HEAD"];
  const call = await medians(200, {
    ours: () => time(() => new SpawnGitRunner(dir).run(args)),
    bare: () => time(() => bareGit(dir, args)),
  });
  yield {
    name: "one call",
    size: "rev-parse HEAD",
    unit: "ms",
    ours: call.ours,
    baseline: { name: "bare spawn", value: call.bare },
    target: { ratio: 1.7 },
  };

  const { workspace, tracked } = largeRepo(scale);
  const status = await medians(5, {
    ours: () => time(() => new SpawnGitRunner(workspace).status()),
    peer: () => time(() => simpleGit(workspace).status()),
  });
  yield {
    name: "status() of a 100-file folder",
    size: sizeOf(tracked, "tracked, and as many untracked"),
    unit: "ms",
    ours: status.ours,
    baseline: { name: "simple-git", value: status.peer },
    target: { ratio: 1 / 5 },
  };
};
