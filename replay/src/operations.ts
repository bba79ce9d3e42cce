import { BackgroundRuns } from "@handrail/bg-isolation";
import { GitCommitGuard } from "@handrail/commit-guard";
import { Repo, tmpWorkspace } from "@handrail/testkit";
import type { Deal, Question, Table } from "./table.js";

/** The tree that Handrail made, or the paths in which it found a conflict. */
export type Answer = { tree: string } | { conflicts: string[] };

interface Operation {
  question(deal: Deal): Question;
  ours(table: Table, deal: Deal): Promise<Answer>;
}

const pickSecond = ({ base, second }: Deal): Question => ({
  verb: "cherry-pick",
  commit: second,
  onto: base,
});

/** Each of Handrail's merges, beside the git command that means the same. */
export const OPERATIONS = {
  /** The first commit is the person's uncommitted work, and the second the agent's step on top of it. */
  commit: {
    question: pickSecond,
    async ours(table, { base, first, second }) {
      table.reset(base);
      table.edit(base, first);
      const guard = new GitCommitGuard(table.dir);
      await guard.track(async () => table.edit(first, second));
      const before = table.treeOnDisk();
      const result = await guard.commit("The agent's work");
      if (table.treeOnDisk() !== before) throw new Error(`Committing ${second} changed the files on disk.`);
      return result.status === "conflict" ? { conflicts: result.paths } : { tree: table.treeOf("HEAD") };
    },
  },
  /** The first commit is the agent's turn, and the second what the person went on to write. */
  undo: {
    question: ({ first, second }) => ({ verb: "revert", commit: first, onto: second }),
    async ours(table, { base, first, second }) {
      table.reset(base);
      const guard = new GitCommitGuard(table.dir);
      await guard.checkpoint();
      await guard.track(async () => table.edit(base, first));
      table.edit(first, second);
      const result = await guard.undo();
      return result.status === "conflict" ? { conflicts: result.paths } : { tree: table.treeOnDisk() };
    },
  },
  /** The second commit is a run's work. The person meanwhile takes the first back. */
  apply: {
    question: pickSecond,
    async ours(table, { base, first, second }) {
      table.reset(first);
      const runs = new BackgroundRuns({
        cwd: table.dir,
        stateDir: tmpWorkspace("runs"),
        execute: async ({ cwd }) => new Repo(cwd).git("read-tree", "-m", "-u", first, second),
      });
      try {
        const started = await runs.start({ task: "The run's work", isolation: "worktree" });
        if (!("runId" in started)) throw new Error(`No run started at ${first}: ${JSON.stringify(started)}`);
        const { runId } = started;
        await runs.wait(runId);
        table.edit(first, base);
        const result = await runs.apply(runId);
        await runs.discard(runId);
        return result.status === "conflict" ? { conflicts: result.paths } : { tree: table.treeOnDisk() };
      } finally {
        await runs.close();
      }
    },
  },
} satisfies Record<string, Operation>;
