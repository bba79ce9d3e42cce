import { writeFileSync } from "node:fs";
import { isAlive, onCleanUp, type Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { SpawnGitRunner } from "../src/index.js";

function script(repo: Repo, path: string, body: string): string {
  writeFileSync(repo.path(path), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return repo.path(path);
}

test("variables inherited from another repository's hook do not redirect it", async () => {
  const [repo, other] = [tmpRepo({ mine: "1" }), tmpRepo({ theirs: "1" })];
  repo.write({ mine: "2" });
  const env = {
    ...process.env,
    GIT_DIR: other.path(".git"),
    GIT_WORK_TREE: other.dir,
    GIT_INDEX_FILE: other.path(".git/index"),
    GIT_OBJECT_DIRECTORY: other.path(".git/objects"),
    GIT_LITERAL_PATHSPECS: "1",
  };
  const git = new SpawnGitRunner(repo.dir, { env });

  await git.run(["add", "-A"]);

  expect(await git.status()).toMatchObject([{ path: "mine", staged: "M" }]);
  expect(other.status()).toEqual([]);
});

test("a call can still name its own index and object folder", async () => {
  const repo = tmpRepo({ a: "1" });
  repo.write({ a: "2", ".git/private/.keep": "" });
  const env = { GIT_INDEX_FILE: repo.path(".git/mine"), GIT_OBJECT_DIRECTORY: repo.path(".git/private") };

  await new SpawnGitRunner(repo.dir).run(["add", "a"], { env });

  const id = repo.git("hash-object", "a").trim();
  expect(repo.exists(`.git/private/${id.slice(0, 2)}/${id.slice(2)}`)).toBe(true);
  expect(repo.status()).toEqual([" M a"]);
});

test("the user's hook keeps its globs and its locale, and gets only the runner's environment", async () => {
  const repo = tmpRepo({ "a.txt": "1" });
  repo.write({ "a.txt": "2" });
  script(
    repo,
    ".git/hooks/pre-commit",
    `git diff --cached --name-only -- '*.txt'; echo "$LC_ALL/$TMPDIR"; exit 1`,
  );
  const env = { ...process.env, LC_ALL: "C.UTF-8", TMPDIR: undefined };

  await expect(new SpawnGitRunner(repo.dir, { env }).run(["commit", "-am", "x"])).rejects.toMatchObject({
    code: "FAILED",
    exitCode: 1,
    stderr: "a.txt\nC.UTF-8/\n",
  });
});

test("no editor, pager or password prompt is started", async () => {
  const repo = tmpRepo({ a: "1" });
  const asker = script(repo, ".git/ask", `touch '${repo.path("asked")}'`);
  for (const key of ["core.editor", "sequence.editor", "core.pager", "core.askPass"])
    repo.git("config", key, asker);
  const env = { ...process.env, GIT_EDITOR: asker, GIT_ASKPASS: asker, SSH_ASKPASS: asker };
  const git = new SpawnGitRunner(repo.dir, { env });

  await git.run(["--paginate", "log"]);
  await git.run(["rebase", "-i", "--root"]);
  await expect(git.run(["commit", "--allow-empty"])).rejects.toThrow(/empty commit message/);
  await expect(git.run(["credential", "fill"], { input: "url=https://example.invalid\n" })).rejects.toThrow(
    /terminal prompts disabled/,
  );

  expect(repo.exists("asked")).toBe(false);
});

test.each([">/dev/null 2>&1", ""])("a daemon that git starts (%j) outlives the call", async (redirect) => {
  const repo = tmpRepo({ a: "1" });
  script(repo, ".git/hooks/post-commit", `sleep 150 ${redirect} & echo $! > .git/daemon`);

  await new SpawnGitRunner(repo.dir).run(["commit", "--allow-empty", "-m", "x"]);

  const pid = Number(repo.read(".git/daemon"));
  expect(isAlive(pid)).toBe(true);
  onCleanUp(() => process.kill(pid));
});

test("a hook whose own git finds no repository is a rejecting hook", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\ngit --git-dir=gone status\n" });
  repo.sh("chmod +x .git/hooks/pre-commit");
  await expect(
    new SpawnGitRunner(repo.dir).run(["commit", "--allow-empty", "-m", "x"]),
  ).rejects.toMatchObject({
    code: "FAILED",
    stderr: expect.stringContaining("not a git repository"),
  });
});

test("settings that a container gives in GIT_CONFIG_COUNT apply, and do not redirect a call", async () => {
  const repo = tmpRepo({ "sub/a.txt": "a\n" });
  const env = {
    ...process.env,
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: "safe.directory",
    GIT_CONFIG_VALUE_0: repo.dir,
    GIT_CONFIG_KEY_1: "core.worktree",
    GIT_CONFIG_VALUE_1: repo.path("sub"),
  };
  const git = new SpawnGitRunner(repo.dir, { env });
  expect((await git.run(["config", "safe.directory"])).stdout).toBe(`${repo.dir}\n`);
  expect((await git.repo())?.root).toBe(repo.dir);
  expect(await git.status()).toEqual([]);
});
