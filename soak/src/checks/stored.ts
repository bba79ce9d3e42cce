import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BackgroundRuns, type RunInfo } from "@handrail/bg-isolation";
import { FileSnapshotStore } from "@handrail/session-store";
import { tagsIn } from "../world/text.js";
import type { World } from "../world/world.js";
import { assertHolds } from "./lines.js";

/** Each message that the agent showed or sent on is stored. */
export async function checkMessages({ repo, account }: World): Promise<void> {
  const store = new FileSnapshotStore<{ role: string }>(repo.path(".minimal-agent"), {
    autoGitignore: false,
  });
  const sessions = await Promise.all((await store.list()).map(({ id }) => store.load(id)));
  const messages = sessions.flatMap((session) => session?.messages ?? []);
  const promptsAndResults = messages.filter(({ role }) => role !== "assistant");
  assertHolds(
    JSON.stringify(promptsAndResults),
    account.acknowledged,
    "Acknowledged messages are not stored",
  );
}

/** Checks that each run's finished steps are in its worktree or on a ref, and returns the interrupted ones. */
export async function checkRuns({ repo, userState, account }: World): Promise<string[]> {
  // The agent keeps its runs in a folder of the user's state directory, once it has had one.
  const agents = join(userState, "handrail", "agents");
  const [folder = "none"] = existsSync(agents) ? readdirSync(agents) : [];
  const host = new BackgroundRuns({ cwd: repo.dir, stateDir: join(agents, folder) });
  try {
    const resumable = (await host.scanResumeCandidates()).filter(({ canResume }) => canResume);
    const runs = await host.list();
    const workOf = ({ task, worktreePath = "", branch, ref = branch }: RunInfo): string => {
      const file = join(worktreePath, `${tagsIn(task, "TASK")[0]}.js`);
      return worktreePath && existsSync(file)
        ? readFileSync(file, "utf8")
        : ref
          ? repo.git("grep", "-h", "", ref)
          : "";
    };
    const unsettled = runs.filter(({ status }) => status !== "completed" && status !== "interrupted");
    assert.deepEqual(unsettled, []);
    assertHolds(runs.map(workOf).join(""), [...account.runLines.values()].flat(), "The work of runs is lost");
    const branches = repo
      .git("branch", "--list", "--format=%(refname:short)", "handrail/*")
      .split("\n")
      .filter(Boolean);
    assertHolds(runs.map(({ branch }) => branch).join(), branches, "Branches belong to no run");
    return resumable.map(({ runId }) => runId);
  } finally {
    await host.close();
  }
}
