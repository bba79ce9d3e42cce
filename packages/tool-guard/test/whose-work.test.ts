import { cleanEnv, gitShim, tmpRepo } from "@handrail/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { ToolGuard } from "../src/index.js";
import { agentIn, dirtyRepo } from "./agent.js";

const AMEND = "git commit --amend -m again";

test("the agent amends its own commit, however it made it, and not the person's", async () => {
  const repo = dirtyRepo();
  const { sh, verdict, tools } = agentIn(repo.dir);
  await sh("echo agent > new.txt && git add new.txt && git commit -m agent");
  expect(await verdict(AMEND)).toBe("allowed");
  expect(await verdict(`git switch other && ${AMEND}`)).toBe("commit");
  await sh("echo more >> new.txt");
  await (await tools.commitGuard()).commit("More");
  expect(await verdict(AMEND)).toBe("allowed");
  expect(await verdict("git reset --soft HEAD~2 && git commit -m both")).toBe("allowed");
  repo.git("commit", "-qam", "Mine");
  expect(await verdict("git reset --soft HEAD~2 && git commit -m both")).toBe("commit");
  expect(await verdict(AMEND)).toBe("commit");
});

test("a commit that the person makes during a step, or that a pull brings, is not the agent's", async () => {
  const origin = tmpRepo({ "a.txt": "a\n" });
  const repo = tmpRepo();
  repo.git("pull", "-q", origin.dir);
  origin.commit("Theirs", { "a.txt": "b\n" });
  const { sh, verdict, tools } = agentIn(repo.dir);
  await sh(`git pull -q ${origin.dir}`);
  expect(await verdict(AMEND)).toBe("commit");
  await tools.run({ command: "pytest" }, () => repo.commit("Mine", { "b.txt": "mine\n" }));
  expect(await verdict(AMEND)).toBe("commit");
});

test("what is staged counts, also where the agent staged it", async () => {
  const repo = dirtyRepo();
  const { sh, verdict } = agentIn(repo.dir);
  await sh("echo agent > new.txt; git add new.txt mine.txt");
  expect(await verdict("git commit -m x")).toBe("commit mine.txt");
  expect(await verdict("git commit -m x new.txt")).toBe("allowed");
  expect(await verdict("git checkout -- mine.txt")).toBe("allowed");
  expect(await verdict("git checkout HEAD -- mine.txt")).toBe("discard mine.txt");
});

test("the agent drops a stash of its own work, and not one that holds the person's", async () => {
  const repo = dirtyRepo();
  const { sh, verdict } = agentIn(repo.dir);
  await sh("echo agent >> clean.txt");
  await sh("git stash push clean.txt");
  expect(await verdict("git stash drop")).toBe("allowed");
  expect(await verdict("git stash drop; git stash drop")).toBe("irreversible");
  await sh("git stash");
  expect(await verdict("git stash drop")).toBe("irreversible");
});

test("another agent's lines are not the person's", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  await agentIn(repo.dir).sh("echo agent >> a.txt");
  expect(await agentIn(repo.dir).verdict("git commit -am x")).toBe("allowed");
});

test("a presumed change is not committed through the shell until it is claimed", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const tools = new ToolGuard({ cwd: repo.dir, env: cleanEnv() });
  const call = { id: "1", command: "./generate" };
  await tools.before(call);
  repo.write({ "a.txt": "whose?\n" });
  await tools.after(call, { asked: true });
  const commit = { command: "git commit -am x" };
  expect(await tools.check(commit)).toMatchObject({
    message: expect.stringContaining("`handrail claim PATH`"),
  });
  await (await tools.commitGuard()).assign({ paths: ["a.txt"] }, "agent");
  expect(await tools.check(commit)).toEqual({ status: "allowed" });
});

test("if git cannot tell what is at stake, the command is refused with the cause", async () => {
  const repo = dirtyRepo();
  vi.stubEnv("PATH", gitShim("echo 'fatal: disk on fire' >&2; exit 128").PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await agentIn(repo.dir).tools.check({ command: "git reset --hard" })).toMatchObject({
    reason: "irreversible",
    message: expect.stringContaining("disk on fire"),
  });
});

test("an edit that assume-unchanged hides is not discarded unasked, and comes back if it is", async () => {
  const repo = tmpRepo({ "config.ini": "password=\n", "same.ini": "a\n" });
  repo.git("update-index", "--assume-unchanged", "config.ini", "same.ini");
  repo.write({ "config.ini": "password=mine\n" });
  const { sh, verdict, tools } = agentIn(repo.dir);
  expect(await verdict("git commit -am x")).toBe("allowed");
  expect(await verdict("git reset --hard")).toBe("discard config.ini");
  await sh("git reset --hard", { discard: ["config.ini"] });
  expect(repo.read("config.ini")).toBe("password=\n");
  await (await tools.commitGuard()).undo();
  expect(repo.read("config.ini")).toBe("password=mine\n");
});

test.each(["git add -A && git commit --no-edit", "git merge --abort"])(
  "the agent can end a merge of its own that stopped: %s",
  async (command) => {
    const repo = tmpRepo({ "a.txt": "a\n", "b.txt": "b\n" });
    repo.sh(
      "git switch -qc other && echo x > a.txt && echo x > b.txt && echo x > c.txt && git add . && git commit -qm x",
    );
    repo.sh("git switch -q main && echo y > a.txt && git commit -qam y");
    const { sh } = agentIn(repo.dir);
    await sh("git merge other");
    await sh("echo resolved > a.txt");
    expect(await sh(command)).toMatchObject({ status: "done", value: 0 });
  },
);
