import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "@handrail/basics";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type CommandWrites, commandWrites } from "../src/index.js";
import { addApp } from "./cases/app.mjs";
import { buildFixture, fill } from "./cases/fixture.mjs";

interface Case {
  id: string;
  kind: string;
  cwd: string;
  command: string;
  /** What running it wrote, relative to the fixture. */
  wrote: string[];
}

function casesIn(name: string): Case[] {
  const lines = readFileSync(new URL(`cases/${name}.jsonl`, import.meta.url), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

const fixture = buildFixture();
afterAll(fixture.remove);

function writesOf({ command, cwd }: Case): Promise<CommandWrites> {
  return commandWrites(fill(command, fixture), { cwd: fill(cwd, fixture), env: fixture.env });
}

/** The commands that are called "only" and wrote elsewhere too, each with what was missed. */
async function missesAmong(cases: Case[]): Promise<string[]> {
  const misses: string[] = [];
  for (const each of cases) {
    const { kind, paths } = await writesOf(each);
    // npm keeps a log of each run in the home folder.
    const written = each.wrote
      .filter((name) => name !== ".npm")
      .map((name) => join(fixture.paths.ROOT, name));
    // The labels name a git folder for whatever is in it.
    const covers = (path: string, file: string): boolean =>
      isInside(path, file) || (file.endsWith("/.git") && isInside(file, path));
    const missed = written.filter((file) => !paths.some((path) => covers(path, file)));
    if (kind === "only" && missed.length > 0)
      misses.push(`${each.command} wrote ${missed}, not just ${paths}`);
  }
  return misses;
}

test.each(["everyday", "unusual"])(
  '"only" misses no written path among the %s git commands',
  async (name) => {
    expect(await missesAmong(casesIn(name))).toEqual([]);
  },
);

describe("in a project", () => {
  const cases = casesIn("writes");
  beforeAll(() => addApp(fixture));

  test('"only" misses no written path', async () => {
    expect(cases.length).toBeGreaterThanOrEqual(400);
    expect(await missesAmong(cases)).toEqual([]);
  });

  test.each(["read", "edit"])('at least 90%% of the everyday %s commands are "only"', async (kind) => {
    const everyday = cases.filter((each) => each.kind === kind);
    const others: string[] = [];
    for (const each of everyday) if ((await writesOf(each)).kind !== "only") others.push(each.command);
    expect(others.length, others.join("\n")).toBeLessThanOrEqual(everyday.length / 10);
  });

  test("a read names no path", async () => {
    for (const each of cases.filter(({ kind }) => kind === "read"))
      expect((await writesOf(each)).paths, each.command).toEqual([]);
  });
});
