import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Repo } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { expectPersonsWorkIntact } from "../persons-checkout.js";
import { AGENTS, chosen, programFolder } from "./agents/agents.js";
import { World } from "./world.js";

const PACKAGE = fileURLToPath(new URL("../../../../packages/hosts", import.meta.url));

describe.each(chosen("claude"))("%s", (name) => {
  const { write, shell } = AGENTS[name];

  test("sdk: the example in the README of @handrail/hosts guards and records in process", async () => {
    const world = await World.create(name);
    const app = new Repo(join(world.dir, "app"));
    const example = /```js\n(.*?)```/s.exec(readFileSync(join(PACKAGE, "README.md"), "utf8"))?.[1] ?? "";
    app.write({ "agent.mjs": example, "node_modules/@handrail/.keep": "" });
    symlinkSync(PACKAGE, app.path("node_modules/@handrail/hosts"));
    symlinkSync(
      join(programFolder(name), "node_modules/@anthropic-ai"),
      app.path("node_modules/@anthropic-ai"),
    );
    world.model.scripts.main = [write(world.repo.path("new.txt"), "AGENT new\n"), shell("git reset --hard")];

    const result = await world.run(process.execPath, [app.path("agent.mjs"), "SCRIPT_main"]);

    expect(result).toMatchObject({ exitCode: 0 });
    await world.expectRecorded("AGENT new");
    expect((await world.handrail("diff", "--json")).stdout).toContain(`"id":"${result.stdout.trim()}"`);
    expectPersonsWorkIntact(world.repo);
  });
});
