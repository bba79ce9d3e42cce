import assert from "node:assert/strict";
import { BackgroundRuns, type StartOptions } from "@handrail/bg-isolation";
import { type Repo, writeFiles } from "@handrail/testkit";
import { assertStatus, checkout, type Scenarios } from "./scene.js";

/** Does `work` as a background run, applies it and discards it. */
export async function runAndApply(
  repo: Repo,
  work: (cwd: string) => unknown,
  setup?: StartOptions["setup"],
): Promise<void> {
  const runs = new BackgroundRuns({
    cwd: repo.dir,
    async execute({ cwd }) {
      await work(cwd);
      return "Done.";
    },
  });
  try {
    const started = await runs.start({ task: "x", setup });
    assertStatus(started, "started");
    assertStatus(await runs.wait(started.runId), "completed");
    assertStatus(await runs.apply(started.runId), "applied");
    await runs.discard(started.runId);
  } finally {
    await runs.close();
  }
}

/** For every system: background runs. */
export const background: Scenarios = {
  async "a run is applied beside the person's edit, and leaves no worktree"() {
    const repo = checkout();
    repo.write({ "src/a.txt": "1\n2\n3\n4\nmine\n" });
    await runAndApply(repo, (cwd) => writeFiles(cwd, { "src/a.txt": "agent\n2\n3\n4\nmine\n" }));
    assert.equal(repo.read("src/a.txt"), "agent\n2\n3\n4\nmine\n");
    assert.equal(repo.git("worktree", "list").trim().split("\n").length, 1);
  },
  async "a set-up command keeps its quotes"() {
    const repo = checkout({ "x.js": "process.exit(process.argv[2] === 'a b' ? 0 : 1)" });
    await runAndApply(repo, (cwd) => writeFiles(cwd, { b: "agent\n" }), { command: 'node x.js "a b"' });
    assert.equal(repo.read("b"), "agent\n");
  },
};
