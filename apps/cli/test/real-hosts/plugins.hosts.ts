import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addedLines, expectPersonsWorkIntact } from "../persons-checkout.js";
import { AGENTS, chosen } from "./agents/agents.js";
import { World } from "./world.js";

/** Packs the plugins, and runs the commands that `handrail plugins` prints for this host. */
async function installPlugin(world: World): Promise<void> {
  const { stdout } = await world.handrail("plugins", join(world.dir, "work/packed"));
  for (const [command] of stdout.matchAll(new RegExp(`^  ${world.name} .*`, "gm"))) {
    const consent = world.name === "gemini" ? " --consent" : "";
    const result = await world.run("sh", ["-c", command + consent]);
    expect(result.exitCode, result.stdout + result.stderr).toBe(0);
  }
}

describe.each(chosen("claude", "codex", "gemini"))("%s", (name) => {
  const { edit, write, shell } = AGENTS[name];

  test("plugin: it guards whichever checkout the agent is in, and has the commands", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await installPlugin(world);

    await world.prompt([...edit(repo.path("sub/c.txt"), "line 3.", "AGENT sub"), shell("git reset --hard")], {
      cwd: "sub",
    });

    expectPersonsWorkIntact(repo);
    await world.expectRecorded("AGENT sub");
    expect((await world.handrail("doctor")).stdout).toContain("(as a plugin): can start");

    const start = /`([^`]*handrail(?:\.js)?) commit -m/.exec(world.model.requests[0] ?? "")?.[1];
    const typed = `${name === "codex" ? "$" : "/"}handrail:commit`;
    const args = (prompt: string) => AGENTS[name].headless(`${typed} ${prompt}`, true);
    await world.prompt([shell(`${start} commit -m Sub`)], { resume: true, cwd: "sub", args });

    expect(world.model.requests.at(-1)).toContain("Never use git commit in its place");
    expect(addedLines(repo.git("show"))).toEqual(["AGENT sub"]);
  });

  test("plugin and project hook: together they record once, and introduce themselves once", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await installPlugin(world);
    await world.install();

    await world.prompt([write(repo.path("one.txt"), "AGENT one\n"), shell("echo AGENT two > two.txt")]);

    await world.expectRecorded("AGENT one", "AGENT two");
    expect(world.model.requests[0]?.match(/Handrail records your edits/g)).toHaveLength(1);
    await world.handrail("undo", "--yes");
    expect([repo.exists("one.txt"), repo.exists("two.txt")]).toEqual([false, false]);
  });
});

describe.each(chosen("codex"))("%s", (name) => {
  const { write, shell } = AGENTS[name];
  const args = (prompt: string) => [
    "exec",
    "--dangerously-bypass-hook-trust",
    "--sandbox",
    "workspace-write",
    prompt,
  ];

  test.each(["the plugin", "codex mcp add"])(
    "sandbox: .git is read-only, and it commits through %s",
    async (way) => {
      const world = await World.create(name);
      const { repo } = world;
      if (way === "the plugin") await installPlugin(world);
      else
        await world
          .install()
          .then(() => world.run(name, ["mcp", "add", "handrail", "--", "handrail", "mcp"]));

      await world.prompt(
        [
          write(repo.path("new.txt"), "AGENT new\n"),
          shell("echo AGENT shell > shell.txt; touch .git/probe"),
          { name: "mcp__handrail__commit", args: { message: "From the sandbox" } },
        ],
        { args },
      );

      expect(repo.exists(".git/probe")).toBe(false);
      expect(addedLines(repo.git("show")), world.model.requests.at(-1)?.slice(-2500)).toEqual([
        "AGENT new",
        "AGENT shell",
      ]);
      expectPersonsWorkIntact(repo);
    },
  );
});
