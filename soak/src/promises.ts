import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BackgroundRuns, type RunInfo } from "@handrail/bg-isolation";
import { lockHolder } from "@handrail/durable-file";
import { FileSnapshotStore } from "@handrail/session-store";
import { isAlive, waitFor } from "@handrail/testkit";
import { SHARED_FILES, STATE_DIR, tagsIn, type World } from "./world.js";

const sorted = (tags: Iterable<string>): string[] => [...tags].sort();

function assertHolds(text: string, tags: Iterable<string>, what: string): void {
  const missing = [...tags].filter((tag) => !text.includes(tag));
  assert.ok(missing.length === 0, `${what}: ${missing.join(", ")}`);
}

function textOnDisk({ repo }: World): string {
  const files = repo.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  // A `sed -i` that is killed leaves its half-written copy.
  const kept = files.filter((file) => file.endsWith(".txt") && repo.exists(file));
  return kept.map((file) => repo.read(file)).join("");
}

/** Your work stays yours: on disk once, staged as it was, and on no branch. */
export function checkPersonsWork(world: World): void {
  const { repo, personLines, stagedLines } = world;
  const staged = repo.git("show", ...SHARED_FILES.map((file) => `:${file}`));
  assert.deepEqual(sorted(tagsIn(textOnDisk(world), "PERSON")), sorted(personLines));
  assert.deepEqual(sorted(tagsIn(staged, "PERSON")), sorted(stagedLines));
  assert.deepEqual(tagsIn(repo.git("log", "--branches", "--patch"), "PERSON"), []);
}

/** Every finished step is on disk, and after a commit in HEAD and in the index. */
export function checkAgentsWork(world: World, { committed }: { committed: boolean }): void {
  const { repo, agentLines } = world;
  assertHolds(textOnDisk(world), agentLines, "The agent's lines are gone from the disk");
  if (!committed) return;
  assertHolds(repo.git("grep", "-h", "", "HEAD"), agentLines, "The agent's lines are not committed");
  assertHolds(repo.git("grep", "-h", "--cached", ""), agentLines, "The index would revert the agent's lines");
}

export async function checkMessages({ repo, acknowledged }: World): Promise<void> {
  const store = new FileSnapshotStore<{ role: string }>(repo.path(STATE_DIR), { autoGitignore: false });
  const sessions = await Promise.all((await store.list()).map(({ id }) => store.load(id)));
  const messages = sessions.flatMap((session) => session?.messages ?? []);
  const promptsAndResults = messages.filter(({ role }) => role !== "assistant");
  assertHolds(JSON.stringify(promptsAndResults), acknowledged, "Acknowledged messages are not stored");
}

/** Checks that each run's finished steps are in its worktree or on a ref, and returns the interrupted ones. */
export async function checkRuns({ repo, userState, runLines }: World): Promise<string[]> {
  // The agent keeps its runs in a folder of the user's state directory, once it has had one.
  const agents = join(userState, "handrail", "agents");
  const [folder = "none"] = existsSync(agents) ? readdirSync(agents) : [];
  const host = new BackgroundRuns({ cwd: repo.dir, stateDir: join(agents, folder) });
  try {
    const resumable = (await host.scanResumeCandidates()).filter(({ canResume }) => canResume);
    const runs = await host.list();
    const workOf = ({ task, worktreePath = "", branch, ref = branch }: RunInfo): string => {
      const file = join(worktreePath, `${task}.txt`);
      return worktreePath && existsSync(file)
        ? readFileSync(file, "utf8")
        : ref
          ? repo.git("grep", "-h", "", ref)
          : "";
    };
    const unsettled = runs.filter(({ status }) => status !== "completed" && status !== "interrupted");
    assert.deepEqual(unsettled, []);
    assertHolds(runs.map(workOf).join(""), [...runLines.values()].flat(), "The work of runs is lost");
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

/** Everything ends: waits until no process that the agent started is left. */
export async function checkProcesses({ userState }: World): Promise<void> {
  const read = (pid: string, file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8");
    } catch {
      // It has ended, or is another user's.
      return "";
    }
  };
  const left = (): string[] =>
    readdirSync("/proc")
      .filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(userState) && isAlive(Number(pid)))
      .map((pid) => `${pid} ${read(pid, "cmdline").replaceAll("\0", " ").slice(0, 100)}`);
  await waitFor("the agent's processes to end", () => left().length === 0).catch(() =>
    assert.deepEqual(left(), []),
  );
}

/** No lock file of git's is left, since only a person could remove it, and the repository is sound. */
export function checkRepository({ repo }: World): void {
  const locks = readdirSync(repo.path(".git"), { recursive: true, encoding: "utf8" }).filter(
    (path) => path.endsWith(".lock") && statSync(repo.path(".git", path)).isFile(),
  );
  assert.deepEqual(locks, []);
  repo.git("fsck", "--strict", "--no-dangling");
  const litter = repo.status().filter((entry) => !/(\.txt|\bsed\w{6})$/.test(entry));
  assert.deepEqual(litter, []);
}

/** A lock of ours is a folder. It may outlast a kill, but not be held: the next process takes it at once. */
export async function checkLocksAreFree({ repo, userState }: World): Promise<void> {
  for (const dir of [repo.dir, userState]) {
    for (const path of readdirSync(dir, { recursive: true, encoding: "utf8" })) {
      if (!path.endsWith(".lock")) continue;
      assert.equal(
        await lockHolder(join(dir, path.slice(0, -".lock".length))),
        null,
        `${path} is still held`,
      );
    }
  }
}
