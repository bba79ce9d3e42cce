import { expect, test } from "vitest";
import { soak } from "../src/soak.js";
import { World } from "../src/world/world.js";

test("the four promises hold through six kills", { timeout: 600_000 }, async () => {
  const killedIn = [];
  for await (const doing of soak(new World(1), 6)) killedIn.push(doing);

  expect(killedIn).toHaveLength(6);
});
