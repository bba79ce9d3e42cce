import { expect, test } from "vitest";
import { personActs } from "../src/person.js";
import {
  checkAgentsWork,
  checkMessages,
  checkPersonsWork,
  checkRepository,
  checkRuns,
} from "../src/promises.js";
import { soak } from "../src/soak.js";
import { World } from "../src/world.js";

test("the four promises hold through ten kills", { timeout: 600_000 }, async () => {
  expect(await soak(1, 10)).toHaveLength(10);
});

test.each<[string, (world: World) => unknown, (world: World) => unknown]>([
  ["a committed line of the person's", ({ repo }) => repo.commit("All"), checkPersonsWork],
  ["a lost line of the person's", ({ repo }) => repo.git("checkout", "HEAD", "."), checkPersonsWork],
  ["an unstaged line of the person's", ({ repo }) => repo.git("reset"), checkPersonsWork],
  [
    "a lost step",
    (world) => world.agentLines.add("AGENT_0_"),
    (world) => checkAgentsWork(world, { committed: false }),
  ],
  ["a lost message", (world) => world.acknowledged.add("PROMPT_0_"), checkMessages],
  ["a lost run", (world) => world.runLines.set("TASK_0_", ["RUN_0_"]), checkRuns],
  ["a stray branch", ({ repo }) => repo.git("branch", "handrail/stray"), checkRuns],
  ["a lock", ({ repo }) => repo.write({ ".git/index.lock": "" }), checkRepository],
])("the checks notice %s", async (_what, harm, check) => {
  const world = new World(1);
  while (world.stagedLines.size === 0) personActs(world);
  await check(world);

  harm(world);

  await expect(async () => check(world)).rejects.toThrow();
});
