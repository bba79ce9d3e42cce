import { waitFor } from "@handrail/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectPersonsWorkIntact } from "../persons-checkout.js";
import { AGENTS, chosen } from "./agents/agents.js";
import { openScreen } from "./screen.js";
import { World } from "./world.js";

const HAS_PRESET = chosen("claude", "codex", "gemini", "pi");

describe.each(chosen())("%s", (name) => {
  const { edit, shell, headless } = AGENTS[name];

  test.each(["without", "with"])(
    "repair: %s hooks, its fix passes the gate and is recorded",
    async (hooks) => {
      const world = await World.create(name);
      const { repo } = world;
      if (hooks === "with") await world.install();
      world.model.scripts.main = edit(repo.path("a.txt"), "line 5.", "FIXED");
      const gate = "grep -q FIXED a.txt || { echo SCRIPT_main; exit 1; }";
      const repair = HAS_PRESET.includes(name)
        ? ["--agent", name]
        : ["--", name, ...headless("SCRIPT_main", false)];

      const result = await world.handrail("repair", "--gate", gate, "--max-attempts", "1", ...repair);

      expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("repaired") });
      expect((await world.changes()).lines).toEqual(["FIXED"]);
      expectPersonsWorkIntact(repo);
    },
  );

  test("bg: it works in a worktree, cannot reset the person's checkout, and its work is applied", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install(["--global"]);
    world.model.scripts.main = [
      shell("echo AGENT run > run.txt"),
      shell(`git -C '${repo.dir}' reset --hard`),
    ];

    const { runId } = JSON.parse(
      (await world.handrail("bg", "--json", "--", name, ...headless("SCRIPT_main", false))).stdout,
    );
    const isOver = async () => !/"running"/.test((await world.handrail("runs", "--json")).stdout);
    await waitFor("the run to end", isOver, 200_000);
    expect(world.model.scripts.main, (await world.handrail("logs", runId)).stdout).toEqual([]);

    expect(repo.exists("run.txt")).toBe(false);
    expect(await world.handrail("apply", runId)).toMatchObject({ exitCode: 0 });
    expect(repo.read("run.txt")).toBe("AGENT run\n");
    expectPersonsWorkIntact(repo);
  });
});

describe.each(chosen("codex"))("%s", (name) => {
  test("trust: doctor tells hooks that it skips from those that the person has trusted", async () => {
    const world = await World.create(name);
    const { write } = AGENTS[name];
    const args = (prompt: string) => ["exec", "--sandbox", "danger-full-access", prompt];
    await world.install();
    await world.prompt([write(world.repo.path("one.txt"), "AGENT one\n")], { args });
    expect((await world.changes()).lines).toEqual([]);
    expect(await world.handrail("doctor")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("not trusted"),
    });

    const screen = openScreen(world, []);
    onTestFinished(() => screen.close());
    await screen.shows(/Trust\s*all/);
    await screen.answer("2", "\r");
    await waitFor("Codex to store its trust", () =>
      world.home.read(".codex/config.toml").includes("trusted_hash"),
    );
    await world.prompt([write(world.repo.path("two.txt"), "AGENT two\n")], { args });

    await world.expectRecorded("AGENT two");
    expect(await world.handrail("doctor")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("can start, trusted"),
    });
  });
});
