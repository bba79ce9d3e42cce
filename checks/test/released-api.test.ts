import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { runProgram } from "@handrail/testkit";
import { expect, test } from "vitest";
import { surfaceOf } from "./api-surface.js";
import { ROOT, readJson } from "./workspaces.js";

// The declarations that the last release shipped, and the flags that its programs' help listed.
const RELEASED = join(ROOT, "checks/test/fixtures/released-api");
const PACKAGES = readdirSync(RELEASED).flatMap((name) =>
  name.endsWith(".txt") ? basename(name, ".txt") : [],
);
const released = (folder) => readFileSync(join(RELEASED, `${folder}.txt`), "utf8");

function lostFrom(folder, declarations) {
  const dir = join(ROOT, "packages", folder);
  const today = surfaceOf(dir, declarations);
  return [...surfaceOf(dir, released(folder))].filter((path) => !today.has(path));
}

test.each(PACKAGES)("%s keeps every released export, method, option and result field", async (folder) => {
  const dist = join(ROOT, "packages", folder, "dist");
  const values = /^export \{(.*)\};$/m
    .exec(released(folder))[1]
    .split(",")
    .map((name) => name.trim());

  expect(lostFrom(folder, readFileSync(join(dist, "index.d.ts"), "utf8"))).toEqual([]);
  expect(Object.keys(await import(join(dist, "index.js")))).toEqual(
    expect.arrayContaining(values.filter((name) => !name.startsWith("type "))),
  );
});

test.each([
  [" isGitRepo,", "isGitRepo"],
  [/ +statusReport\(.*\n/g, "SpawnGitRunner().statusReport"],
  ["branch: string | null;", "GitRunner.statusReport()<>.branch"],
  [' | "LOCK_HELD"', "GitErrorCode = LOCK_HELD"],
])("the loss of %s would be noticed", (text, path) => {
  expect(lostFrom("git-runner", released("git-runner").replace(text, ""))).toContain(path);
});

test.each(Object.entries(readJson(join(RELEASED, "flags.json"))))(
  "%s keeps its released flags",
  async (line, flags) => {
    const [program, ...command] = line.split(" ");
    const { stdout } = await runProgram(process.execPath, [
      join(ROOT, "apps", program),
      ...command,
      "--help",
    ]);

    expect(stdout).toMatch(new RegExp(`^Usage: \\S+ ${command}`));
    expect(stdout.match(/(?<![\w-])--?[A-Za-z][\w-]*/g)).toEqual(expect.arrayContaining(flags));
  },
);
