import { describe, expect, test } from "vitest";
import { BIN, sendEvent } from "../handrail.js";
import { payloads } from "../hosts.js";
import { addedLines, expectPersonsWorkIntact } from "../persons-checkout.js";
import { AGENTS, chosen } from "./agents/agents.js";
import { keepAsFixture } from "./recording.js";
import { World } from "./world.js";

describe.each(chosen())("%s", (name) => {
  const { edit, write, shell } = AGENTS[name];

  test("refusals: it can neither destroy nor commit the person's work, and commits its own", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install();
    const another = payloads("cursor", repo.dir, "another-agent").edit(repo.path("theirs.txt"));

    await world.prompt([
      shell("git reset --hard"),
      write(repo.path("new.txt"), "AGENT new\n"),
      shell("git add -A && git commit -m 'By the agent'"),
      async () => {
        keepAsFixture(world, "refusals");
        await sendEvent("cursor", another.before);
        repo.write({ "theirs.txt": "ANOTHER agent's\n" });
        await sendEvent("cursor", another.after);
      },
      shell("handrail commit -m 'By the agent'"),
    ]);

    expect(world.model.requests.at(-1)).toContain("handrail commit --everything");
    expect(addedLines(repo.git("show"))).toEqual(["AGENT new"]);
    expectPersonsWorkIntact(repo);
  });

  // Gemini CLI reads no project's settings from a subfolder.
  test("subfolder: started in one, it is recorded, and --protect holds", async () => {
    const world = await World.create(name);
    const { repo } = world;
    const scope = name === "gemini" ? ["--global"] : [];
    await world.handrail("install", name, "--protect", ".", ...scope);

    await world.prompt([...edit(repo.path("sub/c.txt"), "line 3.", "AGENT sub"), shell("git reset --hard")], {
      cwd: "sub",
    });

    expectPersonsWorkIntact(repo);
    expect(world.model.requests[0]).toContain(`${BIN} commit -m`);
    expect(world.model.requests.at(-1)).toContain("git worktree add");
    await world.expectRecorded("AGENT sub");
  });

  test("broken: a hook that cannot start stops no tool, and doctor names it", async () => {
    const world = await World.create(name);
    await world.install();
    world.repo.sh("rm ../../bin/handrail");

    await world.prompt([write(world.repo.path("new.txt"), "AGENT new\n")]);

    expect(world.repo.exists("new.txt")).toBe(true);
    expect(await world.handrail("doctor")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("cannot start"),
    });
  });
});
