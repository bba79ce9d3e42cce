// @ts-check
// Runs the tests of each workspace that has not passed as it is now. turbo says what "as it is" means: the hash of its
// `test` task in turbo.json. One vitest runs them all, which keeps every core busy and gives one report.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startVitest } from "vitest/node";

/** @typedef {{ task: string, directory: string, hash: string }} Task */

/** Holds an empty file for each hash that passed. */
const PASSED = ".turbo/passed";

/** @type {Task[]} */
const tasks = JSON.parse(
  execFileSync("turbo", ["run", "test", "--dry=json"], {
    env: { ...process.env, HANDRAIL_GIT: execFileSync("git", ["--version"], { encoding: "utf8" }) },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  }),
).tasks;
const workspaces = tasks.filter(({ task }) => task === "test");

// The checks read the whole repository, so they always run.
const changed = workspaces.filter(
  ({ directory, hash }) => directory === "checks" || !existsSync(join(PASSED, hash)),
);
const unchanged = workspaces.filter((each) => !changed.includes(each)).map(({ directory }) => directory);
if (unchanged.length > 0) {
  console.log(`Unchanged since their tests passed: ${unchanged.join(", ")}.`);
  console.log("To run those too: npm test -- --no-cache");
}

const vitest = await startVitest(
  "test",
  changed.map(({ directory }) => `${directory}/test/`),
  { run: true },
);
const files = vitest.state.getTestModules();
mkdirSync(PASSED, { recursive: true });
// An error outside any test could be any workspace's.
if (vitest.state.getUnhandledErrors().length === 0) {
  for (const { directory, hash } of changed) {
    const own = files.filter(({ relativeModuleId }) => relativeModuleId.startsWith(`${directory}/`));
    if (own.length > 0 && own.every(hasPassed)) writeFileSync(join(PASSED, hash), "");
  }
}
await vitest.exit();

/** @param {import("vitest/node").TestModule} file */
function hasPassed(file) {
  return ["passed", "skipped"].includes(file.state());
}
