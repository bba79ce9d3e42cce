import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Repo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { agent, dirtyRepo } from "./agent.js";

function twoCheckouts() {
  const parent = tmpWorkspace();
  const [one, two] = [new Repo(join(parent, "one")), new Repo(join(parent, "two"))];
  for (const { dir } of [one, two]) renameSync(dirtyRepo().dir, dir);
  return { parent, one, two };
}

test("an agent above two checkouts is recorded in the one that holds each file, turn by turn", async () => {
  const { parent, one, two } = twoCheckouts();
  const { send, call, lines, record } = agent("claude", parent);

  await send("UserPromptSubmit", { prompt: "First" });
  await call("Write", { file_path: one.path("new") }, () => one.write({ new: "written\n" }));
  await call("Bash", { command: "./generate" }, () => two.write({ made: "generated\n" }));
  await send("UserPromptSubmit", { prompt: "Second" });
  await call("Bash", { command: "cd two && echo later > later" }, () => two.write({ later: "later\n" }));

  expect([await lines(one.dir), await lines(two.dir)]).toEqual([["+written"], ["+later", "+generated"]]);
  expect(await (await record(two.dir)).history()).toMatchObject([{ label: "Second" }, { label: "First" }]);
});

test.each(["git -C two reset --hard", "cd one; git commit -am all", "rm -rf one/.git", "rm -rf two"])(
  "above two checkouts, %s is refused",
  async (command) => {
    const { send } = agent("claude", twoCheckouts().parent);

    expect(await send("PreToolUse", { tool_name: "Bash", tool_input: { command } })).toMatchObject({
      hookSpecificOutput: { permissionDecision: "deny" },
    });
  },
);

test("one patch in two checkouts is recorded in both", async () => {
  const { one, two } = twoCheckouts();
  const { call, lines } = agent("codex", one.dir);
  const command = "*** Begin Patch\n*** Add File: x\n+x\n*** Add File: ../two/y\n+y\n*** End Patch";

  await call("apply_patch", { command }, () => [one.write({ x: "x\n" }), two.write({ y: "y\n" })]);

  expect([await lines(one.dir), await lines(two.dir)]).toEqual([["+x"], ["+y"]]);
});

test("Gemini's one command in two folders is two steps", async () => {
  const repo = dirtyRepo();
  const { call, lines } = agent("gemini", repo.dir);

  await call("run_shell_command", { command: "./generate", dir_path: "slow" }, async () => {
    await call("run_shell_command", { command: "./generate" }, () => repo.write({ out: "quick\n" }));
    repo.write({ "slow/out": "slow\n" });
  });

  expect(await lines()).toEqual(["+quick", "+slow"]);
});

test("hooks that are limited to one project leave another alone", async () => {
  const { one, two } = twoCheckouts();
  const reset = { tool_name: "run_shell_command", tool_input: { command: "git reset --hard" } };
  const ask = ({ dir }: Repo) => agent("qwen", dir, { within: one.dir }).send("PreToolUse", reset);

  expect([await ask(one), await ask(two)]).toEqual([{ hookSpecificOutput: expect.anything() }, {}]);
  expect(two.exists(".git/handrail")).toBe(false);
});

test("a script that removes .git is reported at once, to the model and the person", async () => {
  const repo = dirtyRepo();
  const removed = expect.stringContaining(repo.path(".git"));

  const reply = await agent("claude", repo.dir).call("Bash", { command: "./clean" }, () =>
    rmSync(repo.path(".git"), { recursive: true }),
  );

  expect(reply).toMatchObject({ systemMessage: removed, hookSpecificOutput: { additionalContext: removed } });
});
