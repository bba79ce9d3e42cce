import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { SpawnGitRunner } from "@handrail/git-runner";
import { cleanEnv, gitShim, type Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { type CheckOptions, checkCommand } from "../src/index.js";

async function blocks(command: string, repo: Repo, options: Partial<CheckOptions> = {}): Promise<boolean> {
  return (
    await checkCommand(command, { cwd: repo.dir, protectedRoots: [repo.dir], env: cleanEnv(), ...options })
  ).blocked;
}

test("a changed alias, script, link or nested repository counts at the very next check", async () => {
  const repo = tmpRepo({ "run.sh": "git status\n", "sub/a.txt": "a\n" });
  const link = join(tmpWorkspace(), "link");
  const commands = ["git x", "sh run.sh", `git -C ${link} stash`, "git -C sub stash"];
  const verdicts = (): Promise<boolean[]> => Promise.all(commands.map((command) => blocks(command, repo)));
  repo.git("config", "alias.x", "status");
  repo.git("init", "-q", "sub");
  symlinkSync(tmpRepo().dir, link);
  expect(await verdicts()).toEqual([false, false, false, false]);

  repo.git("config", "alias.x", "stash");
  repo.write({ "run.sh": "git stash\n" });
  rmSync(link);
  symlinkSync(repo.dir, link);
  rmSync(repo.path("sub/.git"), { recursive: true });
  expect(await verdicts()).toEqual([true, true, true, true]);
});

test("git is started only to look up an alias, and once", async () => {
  const repo = tmpRepo();
  const shim = gitShim();
  const env = cleanEnv({ PATH: shim.PATH });
  await blocks("git status; cd $(git rev-parse --show-toplevel); git -c alias.x=log x; git pull", repo, {
    env,
  });
  expect(shim.calls()).toEqual([]);
  await blocks("git one; git two", repo, { env });
  expect(shim.calls()).toHaveLength(1);
});

test("a runner that is passed in does the look-up", async () => {
  const repo = tmpRepo();
  repo.git("config", "alias.x", "stash");
  const shim = gitShim();
  const git = new SpawnGitRunner(repo.dir, { env: cleanEnv({ PATH: shim.PATH }) });
  expect(await blocks("git x", repo, { git })).toBe(true);
  expect(shim.calls()).toHaveLength(1);
});

test("an alias that cannot be looked up is blocked in the checkout", async () => {
  const env = cleanEnv({ PATH: tmpWorkspace() });
  expect(await blocks("git x", tmpRepo(), { env })).toBe(true);
  expect(await blocks("git x", tmpRepo(), { env, cwd: tmpRepo().dir })).toBe(false);
});

test("nothing of the command runs, not even through the environment of the look-up", async () => {
  const repo = tmpRepo();
  const shim = gitShim();
  await blocks(`mkdir a; echo $(touch b) > c; PATH=${shim.PATH} GIT_TRACE=${repo.path("d")} git x`, repo);
  expect([...repo.status(), ...shim.calls()]).toEqual([]);
  expect(repo.exists("a")).toBe(false);
});

test("scripts on disk are followed, and a pipe or a binary is not read", async () => {
  const repo = tmpRepo({
    "bin/test": '#!/usr/bin/env bash\nset -e\n. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"\nupdate\n',
    "bin/lib.sh": "update() { git pull; }\n",
    "bin/tool": "#!/usr/bin/env python3\ngit = 'git pull'\n",
    "bin/binary": "\0\ngit pull\n",
  });
  execFileSync("mkfifo", [repo.path("pipe")]);
  expect(await blocks("bin/test", repo)).toBe(true);
  expect(await blocks("bin/tool; bin/binary; sh pipe; . ./pipe", repo)).toBe(false);
});

test("a look at large files does not use up the check", async () => {
  const repo = tmpRepo({ "a.log": "line\n".repeat(200_000) });
  const look = "cat a.log | head; tail a.log | grep x; grep x a.log | head";
  expect(await blocks(`${look}; git -C ${tmpRepo().dir} stash`, repo)).toBe(false);
});

test("a packed branch is known to exist", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.git("branch", "old");
  repo.git("pack-refs", "--all");
  expect(await blocks("git switch -c new || git switch new", repo)).toBe(false);
  expect(await blocks("git switch -c old || git switch old", repo)).toBe(true);
  expect(await blocks("git worktree add -b old task; cd task; git stash", repo)).toBe(true);
});

test("a root may be given through a link, or be one folder of a checkout", async () => {
  const repo = tmpRepo({ "app/a.txt": "a\n" });
  const link = join(tmpWorkspace(), "link");
  symlinkSync(repo.dir, link);
  for (const root of [link, `${repo.dir}/`, repo.path("app")]) {
    const verdict = await checkCommand("git stash", { cwd: repo.dir, protectedRoots: [root] });
    expect(verdict).toMatchObject({ blocked: true, root });
  }
});

test("an outer repository reaches a protected clone inside it only with a double force", async () => {
  const outer = tmpRepo({ "a.txt": "a\n" });
  outer.git("init", "-q", "inner");
  const protectedRoots = [outer.path("inner")];
  expect(await blocks("git reset --hard; git clean -fd", outer, { protectedRoots })).toBe(false);
  expect(await blocks("git clean -ffd", outer, { protectedRoots })).toBe(true);
});

test.each(["lib # ours", '"lib" ; ours', 'l"i"b'])(
  "a submodule with `path = %s` is protected",
  async (path) => {
    const repo = tmpRepo({ ".gitmodules": `[submodule "lib"]\n\tpath = ${path}\n` });
    repo.git("init", "-q", "lib");
    expect(repo.git("config", "--file", ".gitmodules", "submodule.lib.path")).toBe("lib\n");
    expect(await blocks("git -C lib reset --hard", repo)).toBe(true);
  },
);
