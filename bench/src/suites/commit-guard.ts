import { execFile } from "node:child_process";
import { appendFile, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { promisify } from "node:util";
import { GitCommitGuard } from "@handrail/commit-guard";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { largeRepo } from "../large-repo.js";
import { medians, type Row, type Suite, sizeOf, time } from "../measure.js";

const run = promisify(execFile);

const BOUNDED_STATUS = [
  "--no-optional-locks",
  "status",
  "--porcelain",
  "-z",
  "--untracked-files=all",
  "--",
  ".",
];

export const suite: Suite = async function* (scale) {
  const { repo, workspace, tracked } = largeRepo(scale);
  const start = repo.head();
  try {
    yield* stepsAndCommits(workspace, sizeOf(tracked, "tracked, and as many untracked"));
  } finally {
    repo.git("reset", "-q", "--hard", start);
  }
  yield await stateForSparseFile();
};

async function* stepsAndCommits(workspace: string, size: string): AsyncIterable<Row> {
  const guard = new GitCommitGuard(workspace, { stateDir: tmpWorkspace("state") });
  const git = (...args: string[]): Promise<unknown> => run("git", args, { cwd: workspace });
  let edits = 0;
  const edit = (file: string): Promise<void> => appendFile(join(workspace, file), `edit ${edits++}\n`);
  // The person has unfinished work, in one of the agent's files too.
  for (const file of ["file-0.txt", "file-10.txt", "file-11.txt"]) await edit(file);

  const stall = { ours: 0, git: 0 };
  const watch = async (who: keyof typeof stall, action: () => unknown): Promise<number> => {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const took = await time(action);
    delays.disable();
    stall[who] = Math.max(stall[who], delays.max / 1e6);
    return took;
  };
  const step = await medians(15, {
    shell: () => watch("ours", () => guard.track(() => edit("file-0.txt"))),
    tool: () => watch("ours", () => guard.track(() => edit("file-1.txt"), { paths: ["file-1.txt"] })),
    status: () => watch("git", () => git(...BOUNDED_STATUS)),
  });
  const commit = await medians(5, {
    async ours() {
      await guard.track(() => edit("file-0.txt"));
      return watch("ours", async () => {
        const result = await guard.commit("The agent's work");
        if (result.status !== "committed") throw new Error(`The commit ended as ${JSON.stringify(result)}.`);
      });
    },
    async plain() {
      await edit("file-2.txt");
      return watch("git", async () => {
        await git("add", "file-2.txt");
        await git("commit", "-q", "-m", "Plain work");
      });
    },
  });

  const baseline = { name: "bounded git status", value: step.status };
  yield { name: "shell step", size, unit: "ms", ours: step.shell, baseline, target: { ratio: 2.5 } };
  yield { name: "file-tool step", size, unit: "ms", ours: step.tool, baseline, target: { ratio: 1 } };
  const plain = { name: "git add + git commit", value: commit.plain };
  yield { name: "commit", size, unit: "ms", ours: commit.ours, baseline: plain, target: { ratio: 2.5 } };
  yield {
    name: "longest event-loop stall",
    size,
    unit: "ms",
    ours: stall.ours,
    baseline: { name: "during plain git", value: stall.git },
    target: { atMost: 20 },
  };
}

async function stateForSparseFile(): Promise<Row> {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.write({ sparse: "" });
  await truncate(repo.path("sparse"), 10e9);
  await new GitCommitGuard(repo.dir).track(() => writeFile(repo.path("a.txt"), "b\n"));
  const kilobytes = Number.parseInt(repo.sh("du -sk .git/handrail"), 10);
  const size = "a 10 GB sparse untracked file";
  return { name: "state after a step", size, unit: "MB", ours: kilobytes / 1024, target: { atMost: 10 } };
}
