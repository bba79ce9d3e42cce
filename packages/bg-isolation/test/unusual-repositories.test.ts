import { Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { changedOn, finished, hostIn } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

const FILES = { "app/a": "1\n2\n", "other/b": "b\n" };

function after(command: string, folder = "."): Repo {
  const repo = tmpRepo(FILES);
  repo.sh(command);
  return new Repo(repo.path(folder));
}

function made(folder: string, flags: string): Repo {
  const parent = new Repo(tmpWorkspace());
  parent.git("init", "-q", flags, folder);
  const repo = new Repo(parent.path(folder));
  repo.commit("Initial commit", FILES);
  return repo;
}

test.each<[string, () => Repo]>([
  ["a linked worktree", () => after("git worktree add -q linked", "linked")],
  ["a sparse checkout", () => after("git sparse-checkout set --sparse-index app")],
  ["a split index", () => after("git config core.splitIndex true; git update-index --split-index")],
  ["a submodule", () => after('git -c protocol.file.allow=always submodule -q add "$PWD" module', "module")],
  [
    "a shallow clone",
    () => after('git commit -q --allow-empty -m 2; git clone -q --depth 1 "file://$PWD" clone', "clone"),
  ],
  ["a repository that hides untracked files", () => after("git config status.showUntrackedFiles no")],
  ["a SHA-256 repository", () => made("repo", "--object-format=sha256")],
  ["a folder with an odd name", () => made("ü $x 'a'\nb", "--object-format=sha1")],
])("a run from %s is saved, applied and discarded", async (_, makeRepo) => {
  const repo = makeRepo();
  repo.write({ "app/a": "mine\n2\n" });
  const refs = repo.git("for-each-ref");
  const runs = hostIn(repo.path("app"));
  const { runId, branch } = await finished(
    runs,
    "sed -i s/2/run/ a; mkdir ../fresh; echo new > ../fresh/new",
  );
  expect(changedOn(repo, branch)).toEqual(["M app/a", "A fresh/new"]);
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a", "../fresh/new"] });
  expect(repo.sh("cat app/a fresh/new")).toBe("mine\nrun\nnew\n");
  await runs.discard(runId);
  expect(repo.git("for-each-ref")).toBe(refs);
});

test("a run started in the middle of a merge sees the files as they are", async () => {
  const repo = after("git switch -qc side; echo side > app/a; git commit -qam Side; git switch -q main");
  repo.commit("Main", { "app/a": "main\n" });
  repo.sh("! git merge side");
  const result = await finished(hostIn(repo.dir), "cat app/a; echo x > x");
  expect([result.summary, changedOn(repo, result.branch)]).toEqual([repo.read("app/a"), ["A x"]]);
});

test("git settings from the environment hold, as a container's safe.directory must", async () => {
  const repo = tmpRepo(FILES);
  vi.stubEnv("GIT_CONFIG_COUNT", "1");
  vi.stubEnv("GIT_CONFIG_KEY_0", "user.name");
  vi.stubEnv("GIT_CONFIG_VALUE_0", "From the environment");
  const { branch } = await finished(hostIn(repo.dir), "echo x > x");
  expect(repo.git("log", "-1", "--format=%an", `${branch}`)).toBe("From the environment\n");
});

test("edits are saved in a repository that tells git not to look for them", async () => {
  const repo = after("git config core.ignoreStat true");
  const { branch } = await finished(hostIn(repo.dir), "echo run >> app/a");
  expect(changedOn(repo, branch)).toEqual(["M app/a"]);
});
