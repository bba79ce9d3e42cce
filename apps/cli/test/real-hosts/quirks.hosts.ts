import { waitFor } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { expectPersonsWorkIntact } from "../persons-checkout.js";
import { call } from "./agents/agent.js";
import { AGENTS, chosen } from "./agents/agents.js";
import { keepAsFixture } from "./recording.js";
import { World } from "./world.js";

describe.each(chosen("claude"))("%s", (name) => {
  test("a background sub-agent keeps its step when the parent stops", async () => {
    const world = await World.create(name);
    await world.install();
    const untilStop = `until grep -qs '"Stop"' '${world.dir}'/events/*/input; do sleep 0.2; done; sleep 2`;
    world.model.scripts.helper = [
      AGENTS[name].shell(`echo AGENT early > early.txt; ${untilStop}; echo AGENT late > late.txt`),
    ];

    await world.prompt([
      call("Agent", { description: "Helper", prompt: "SCRIPT_helper", subagent_type: "general-purpose" }),
      () => waitFor("the sub-agent's command", () => world.repo.exists("early.txt")),
    ]);

    await world.expectRecorded("AGENT early", "AGENT late");
    keepAsFixture(world, "background-subagent");
  });
});

describe.each(chosen("codex"))("%s", (name) => {
  test("a command that runs outside the checkout and writes into it is recorded", async () => {
    const world = await World.create(name);
    await world.install();
    const command = `node -e 'fs.writeFileSync("../work/repo/new.txt", "AGENT out\\n")'`;

    await world.prompt([AGENTS[name].shell(command, world.env.TMPDIR)]);

    await world.expectRecorded("AGENT out");
    keepAsFixture(world, "workdir-outside");
  });
});

describe.each(chosen("gemini"))("%s", (name) => {
  const { edit, shell } = AGENTS[name];

  test("an edit whose path it corrects is recorded", async () => {
    const world = await World.create(name);
    await world.install();

    await world.prompt(edit("c.txt", "line 3.", "AGENT found"));

    await world.expectRecorded("AGENT found");
    keepAsFixture(world, "corrected-path");
  });

  test("one command in two folders at once is recorded in both", async () => {
    const world = await World.create(name);
    await world.install();
    const command = "if [ -e c.txt ]; then sleep 6; fi; echo AGENT $PWD | sed 's,/.*/,,' > out.txt";

    await world.prompt([[shell(command, world.repo.dir), shell(command, world.repo.path("sub"))]]);

    await world.expectRecorded("AGENT repo", "AGENT sub");
  });

  test("started in a subfolder it loads no project hook, as install and doctor say", async () => {
    const world = await World.create(name);
    expect((await world.handrail("install", name)).stdout).toContain("Started in a subfolder");
    await world.install();

    await world.prompt(edit(world.repo.path("sub/c.txt"), "line 3.", "AGENT sub"), { cwd: "sub" });

    expect((await world.changes()).lines).toEqual([]);
    expect((await world.run("handrail", ["doctor"], "sub")).stdout).toContain(
      "Problem: Started in this subfolder",
    );
  });
});

describe.each(chosen("copilot"))("%s", (name) => {
  const { write, shell } = AGENTS[name];

  test("Claude Code's hooks guard it too, and stop no tool when they cannot start", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install([], "claude");

    await world.prompt([
      write(repo.path("one.txt"), "AGENT one\n"),
      shell("git reset --hard"),
      () => repo.sh("rm ../../bin/handrail"),
      write(repo.path("two.txt"), "AGENT two\n"),
    ]);

    await world.expectRecorded("AGENT one");
    expect(repo.exists("two.txt")).toBe(true);
    expectPersonsWorkIntact(repo);
  });
});
