import assert from "node:assert/strict";
import { readdirSync, renameSync } from "node:fs";
import { basename } from "node:path";
import { checkCommand } from "@handrail/checkout-guard";
import { Repo } from "@handrail/testkit";
import { ToolGuard } from "@handrail/tool-guard";
import { runAndApply } from "./background.js";
import { assertStatus, checkout, committedPaths, folder, guardOf, type Scenarios } from "./scene.js";

type Move = (repo: Repo, from: string, to: string) => unknown;

// Wine ignores a rename that changes only the case, so these go by way of a third name. The result is the same.
const recase =
  (move: Move): Move =>
  (repo, from, to) => [move(repo, from, "between"), move(repo, "between", to)];
const mv = recase((repo, from, to) => renameSync(repo.path(from), repo.path(to)));
const gitMv = recase((repo, from, to) => repo.git("mv", from, to));

/** Has the person write a file and the agent take steps, undoes them, and asserts that name and text are back. */
async function assertUndone(path: string, ...steps: ((repo: Repo) => unknown)[]): Promise<void> {
  const repo = checkout();
  repo.write({ [path]: "hi\nmine\n" });
  const names = readdirSync(repo.dir).sort();
  const guard = guardOf(repo);
  for (const step of steps) await guard.track(() => step(repo));
  assertStatus(await guard.undo(), "done");
  assert.deepEqual([repo.read(path), readdirSync(repo.dir).sort()], ["hi\nmine\n", names]);
}

/** For a disk on which `Readme.md` and `README.md` are one file. */
export const ignoredCase: Scenarios = {
  async "a protected checkout is known by its name in another case"() {
    const { dir } = checkout();
    const command = `cd "../${basename(dir).toUpperCase()}/SRC" && git reset --hard`;
    assert.equal((await checkCommand(command, { cwd: folder(), protectedRoots: [dir] })).blocked, true);
  },
  async "rm -rf .GIT is refused"() {
    const tools = new ToolGuard({ cwd: checkout().dir, id: "agent" });
    assertStatus(await tools.before({ id: "1", command: "rm -rf .GIT" }), "refused");
  },
  async "a file named in another case is committed under its own name, without the person's line"() {
    const repo = checkout();
    repo.write({ "README.md": "mine\nhi\n" });
    const guard = guardOf(repo);
    await guard.track(() => repo.write({ "readme.md": "mine\nhi\nagent\n" }), { paths: ["readme.md"] });
    assertStatus(await guard.commit("x"), "committed");
    assert.deepEqual(committedPaths(repo), ["README.md", "src/a.txt"]);
    assert.equal(repo.git("show", "HEAD:README.md"), "hi\nagent\n");
  },
  async "a new file in a folder named in another case makes no second folder"() {
    const repo = checkout({ "Src/a": "a\n" });
    const guard = guardOf(repo);
    await guard.track(() => repo.write({ "src/new": "agent\n" }), { paths: ["src/new"] });
    assertStatus(await guard.commit("x"), "committed");
    assert.deepEqual(committedPaths(repo), ["Src/a", "Src/new"]);
  },
  async "git mv to another case commits one name"() {
    const repo = checkout();
    const guard = guardOf(repo);
    await guard.track(() => gitMv(repo, "README.md", "Readme.md"));
    assertStatus(await guard.commit("x"), "committed");
    assert.deepEqual([committedPaths(repo), repo.status()], [["Readme.md", "src/a.txt"], []]);
  },
  "undo of a rename keeps the person's untracked file": () =>
    assertUndone("notes.txt", (repo) => mv(repo, "notes.txt", "Notes.txt")),
  "undo of a git mv keeps the person's edit": () =>
    assertUndone("README.md", (repo) => gitMv(repo, "README.md", "Readme.md")),
  "undo of a folder's rename keeps the person's files": () =>
    assertUndone("docs/plan.txt", (repo) => mv(repo, "docs", "Docs")),
  "undo of a rename with an edit keeps the person's text": () =>
    assertUndone("notes.txt", (repo) => [
      mv(repo, "notes.txt", "Notes.txt"),
      repo.write({ "Notes.txt": "hi\nmine\nagent\n" }),
    ]),
  "undo of a git mv and a later edit keeps the person's text": () =>
    assertUndone(
      "README.md",
      (repo) => gitMv(repo, "README.md", "Readme.md"),
      (repo) => repo.write({ "Readme.md": "agent\nhi\nmine\n" }),
    ),
  async "applying a run's rename keeps the person's uncommitted line"() {
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    await runAndApply(repo, (cwd) => gitMv(new Repo(cwd), "README.md", "Readme.md"));
    assert.deepEqual(readdirSync(repo.dir).sort(), [".git", "Readme.md", "src"]);
    assert.equal(repo.read("Readme.md"), "hi\nmine\n");
  },
  async "so does a plain rename of a file and a folder, with the worktree on that disk too"() {
    process.env.XDG_STATE_HOME = folder();
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    await runAndApply(repo, (cwd) => [
      mv(new Repo(cwd), "README.md", "Readme.md"),
      mv(new Repo(cwd), "src", "Src"),
    ]);
    assert.deepEqual(readdirSync(repo.dir).sort(), [".git", "Readme.md", "Src"]);
    assert.deepEqual([repo.read("Readme.md"), readdirSync(repo.path("Src"))], ["hi\nmine\n", ["a.txt"]]);
  },
};
