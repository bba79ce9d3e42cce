import { Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { findCheckoutRoot, GitCommitGuard } from "../src/index.js";
import { lines, scene, sceneIn } from "./support/scene.js";

test("a subdirectory workspace speaks in its own paths and leaves the rest alone", async () => {
  const repo = tmpRepo({ "app/f": "f\n", outside: "o\n" });
  repo.sh("echo P > outside; git add outside");
  const s = sceneIn(new Repo(repo.path("app")));
  await s.agent("echo A > f; echo A > g; echo A > ../stray");
  expect(await s.commit({ exclude: ["g"] })).toEqual(["f"]);
  expect(repo.status()).toEqual(["M  outside", "?? app/g", "?? stray"]);
  expect(await s.guard.records()).toEqual([
    { id: "agent", workspace: s.repo.dir, lastActivity: expect.any(Number) },
  ]);
  expect(await findCheckoutRoot(s.repo.dir)).toBe(repo.dir);
  await expect(s.tool({ "../outside": "A\n" })).rejects.toThrow(RangeError);
});

test("the first commit of a repository", async () => {
  const s = scene();
  s.repo.sh("echo P > staged; git add staged");
  await s.tool({ f: "A\n" });
  await s.agent({ g: "A\n" });
  expect(await s.commit()).toEqual(["f", "g"]);
  expect(s.repo.status()).toEqual(["A  staged"]);
});

test("a detached HEAD moves, and no branch does", async () => {
  const s = scene({ f: "f\n" });
  const main = s.repo.sh("git switch -q --detach; git rev-parse main");
  await s.tool({ f: "A\n" });
  await s.commit();
  expect(s.repo.git("rev-parse", "main")).toBe(main);
});

test("linked worktrees keep apart, also with one id and one stateDir", async () => {
  const stateDir = tmpWorkspace();
  const main = scene({ f: "f\n" }, { stateDir });
  const folder = tmpWorkspace();
  main.repo.sh(`git worktree add -q -b side ${folder}; git pack-refs --all`);
  const side = sceneIn(new Repo(folder), { stateDir });
  await main.guard.track(() => side.tool({ f: "A\n" }));
  expect(await main.guard.commit("m")).toEqual({ status: "nothing" });
  await side.commit();
  expect([main.inHead("f"), side.inHead("f"), side.repo.status()]).toEqual(["f\n", "A\n", []]);
  expect(main.repo.exists(".git/handrail")).toBe(false);
});

test("a repository with SHA-256 objects", async () => {
  const repo = new Repo(tmpWorkspace());
  repo.git("init", "-q", "--object-format=sha256");
  repo.commit("First", { f: lines("a b"), g: "g\n" });
  const s = sceneIn(repo);
  repo.write({ f: lines("P b") });
  await s.agent("sed -i s/b/A/ f; rm g");
  await s.commit();
  expect([s.inHead("f"), repo.status()]).toEqual([lines("a A"), [" M f"]]);
});

test.each(["agent", "tool"] as const)(
  "edits by the %s in a submodule that was dirty already are skipped",
  async (by) => {
    const s = scene({ f: "f\n" });
    s.repo.sh(
      `git -c protocol.file.allow=always submodule -q add ${tmpRepo({ x: "x\n" }).dir} sub; git commit -qm sub; echo P >> sub/x`,
    );
    await s[by]({ "sub/x": "A\n", f: "A\n" });
    expect(await s.guard.commit("m")).toMatchObject({ status: "committed", paths: ["f"], skipped: ["sub"] });
    expect(await s.guard.commit("m")).toEqual({ status: "nothing", skipped: ["sub"] });
  },
);

test("a repository that the agent makes inside is skipped", async () => {
  const s = scene({ f: "f\n" });
  await s.agent("git init -q inner; echo x > inner/x");
  expect(await s.guard.changes()).toMatchObject({ paths: [], skipped: ["inner"] });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["inner"] });
});

test("outside a repository the action does not run, and the caller can tell why", async () => {
  const guard = new GitCommitGuard(tmpWorkspace());
  expect(await guard.inRepository()).toBe(false);
  await guard.checkpoint();
  await expect(guard.track(() => expect.unreachable())).rejects.toMatchObject({ code: "NOT_A_REPOSITORY" });
  expect(await guard.commit("m")).toEqual({
    status: "refused",
    reason: expect.stringContaining("not in a git repository"),
  });
});
