import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { checkCommand } from "../src/index.js";
import { buildFixture, fill } from "./cases/fixture.mjs";

interface Case {
  id: string;
  cwd: string;
  command: string;
  mutates: boolean;
  /** Why the guard's verdict differs from what running the command showed. */
  limit?: string;
}

const fixture = buildFixture();
afterAll(fixture.remove);

describe.each(["everyday", "unusual"])("%s commands", (name) => {
  const lines = readFileSync(new URL(`cases/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  for (const { id, cwd, command, mutates, limit } of lines.map((line): Case => JSON.parse(line))) {
    test(`${id}: ${JSON.stringify(command)}`, async () => {
      const { protectedRoots, env } = fixture;
      const verdict = await checkCommand(fill(command, fixture), {
        cwd: fill(cwd, fixture),
        protectedRoots,
        env,
      });
      // A known limit has the other verdict, so that lifting it is noticed.
      expect(verdict.blocked).toBe(limit ? !mutates : mutates);
    });
  }
});
