import { symlinkSync } from "node:fs";
import { type Repo, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import type { RunContext } from "../src/index.js";
import { changedOn, finished, hostIn } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

function project(): Repo {
  const repo = tmpRepo({ ".gitignore": "node_modules/\n.env\n", "lib/index.js": "lib\n" });
  repo.write({
    ".env": "KEY=1\n",
    "node_modules/tool/cli": "echo tested\n",
    "lib/node_modules/dep/x": "dep\n",
  });
  repo.sh("cd node_modules; chmod +x tool/cli; mkdir .bin; ln -s ../tool/cli .bin/tool");
  return repo;
}

test("a run has its own node_modules at every depth, and none of it is its work", async () => {
  const repo = project();
  const task =
    "node_modules/.bin/tool; cat lib/node_modules/dep/x; echo run > node_modules/tool/cli; echo x > x";
  const result = await finished(hostIn(repo.dir, { autoSetup: true }), task);
  expect([result.summary, result.leftOut]).toEqual(["tested\ndep\n", undefined]);
  expect(changedOn(repo, result.branch)).toEqual(["A x"]);
  expect(repo.read("node_modules/tool/cli")).toBe("echo tested\n");
});

test("a node_modules that is ignored but for one tracked file is filled around it", async () => {
  const repo = tmpRepo({
    ".gitignore": "node_modules/*\n!node_modules/own.js\n",
    "node_modules/own.js": "own\n",
  });
  repo.write({ "node_modules/dep/x": "dep\n", "node_modules/own.js": "mine\n" });
  const runs = hostIn(repo.dir, { autoSetup: true, carryUncommitted: false });
  expect(await finished(runs, "cat node_modules/own.js node_modules/dep/x")).toMatchObject({
    summary: "own\ndep\n",
    canApply: false,
  });
});

test("links in node_modules lead to the worktree's packages, and still to those outside it", async () => {
  const [repo, outside] = [project(), tmpWorkspace()];
  writeFiles(outside, { x: "outside\n" });
  symlinkSync(repo.path("lib"), repo.path("node_modules/absolute"));
  repo.sh(`cd node_modules; ln -s ../lib relative; ln -s "../../$(basename ${outside})" far`);
  const task = "echo run > lib/index.js; cd node_modules; cat absolute/index.js relative/index.js far/x";
  expect((await finished(hostIn(repo.dir, { autoSetup: true }), task)).summary).toBe("run\nrun\noutside\n");
});

test.each([
  ["git's setting", "touch configured", undefined, "configured\nlib\n"],
  ["the run's own set-up", "touch configured", { command: "touch own" }, "lib\nown\n"],
  ["an empty setting", "", undefined, "lib\n"],
])("%s replaces the copy", async (_, configured, setup, listing) => {
  const repo = project();
  repo.git("config", "handrail.setup", configured);
  expect((await finished(hostIn(repo.dir, { autoSetup: true }), "ls", { setup })).summary).toBe(listing);
});

test("execute is told the base commit and what the worktree lacks", async () => {
  const repo = project();
  repo.sh("git init -q lib/nested");
  const seen: RunContext[] = [];
  await finished(hostIn(repo.path("lib"), { execute: (context) => seen.push(context) }), "look");
  expect(seen).toMatchObject([
    {
      baseCommit: repo.head(),
      unseen: ["nested/"],
      lacking: ["../.env", "../node_modules/", "node_modules/"],
    },
  ]);
});

test("a set-up that a hook of another repository started leaves that one alone", async () => {
  const [repo, other] = [project(), tmpRepo({ a: "a\n" })];
  vi.stubEnv("GIT_DIR", other.path(".git"));
  const setup = { command: 'test -z "$GIT_DIR" && mkdir node_modules && cd node_modules && git init -q' };
  expect((await finished(hostIn(repo.dir), "true", { setup })).status).toBe("completed");
  expect(other.git("config", "core.bare")).toBe("false\n");
});

test("a link that a run puts in place of node_modules is not its work", async () => {
  const repo = project();
  const runs = hostIn(repo.dir);
  const result = await finished(runs, `ln -s ${repo.path("node_modules")} node_modules; echo x > x`);
  expect([changedOn(repo, result.branch), result.leftOut]).toEqual([["A x"], ["node_modules"]]);
  expect(await runs.apply(result.runId)).toEqual({ status: "applied", paths: ["x"] });
});

test.each([
  ["commits such a link", "ln -s /nowhere node_modules; git add node_modules", "node_modules"],
  ["commits its own version of an ignored file", "echo KEY=2 > .env; git add -f .env", ".env"],
  ["makes a file that the person has ignored since", "echo run > cache", "cache"],
])("a run that %s is applied without it", async (_, task, path) => {
  const repo = project();
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, `${task}; echo x > x`);
  repo.write({ cache: "mine\n", ".git/info/exclude": "cache\n" });
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["x"], leftOut: [path] });
  expect(repo.sh("cat .env cache; node_modules/.bin/tool")).toBe("KEY=1\nmine\ntested\n");
});
