import { Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { startHost } from "./support/host-process.js";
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

test("a blobless sparse clone needs no blob that it lacks", async () => {
  const origin = after("git config uploadpack.allowFilter true");
  const parent = new Repo(tmpWorkspace());
  parent.sh(
    `git clone -q --filter=blob:none --sparse "file://${origin.dir}" clone; git -C clone sparse-checkout set app`,
  );
  const repo = new Repo(parent.path("clone"));
  const asked = parent.path("asked");
  repo.git("config", "remote.origin.uploadpack", `touch ${asked}; false`);
  repo.write({ "app/a": "mine\n2\n" });
  const runs = hostIn(repo.dir);
  const { runId, branch } = await finished(runs, "sed -i s/2/run/ app/a; echo new > app/new");
  expect(changedOn(repo, branch)).toEqual(["M app/a", "A app/new"]);
  expect([(await runs.diff(runId)).status, (await runs.apply(runId)).status]).toEqual(["changed", "applied"]);
  expect([repo.read("app/a"), parent.exists("asked")]).toEqual(["mine\nrun\n", false]);
});

test("a binary filter with its key in the git directory, as git-crypt has it, merges by lines", async () => {
  const repo = tmpRepo();
  const withKey = (command: string): string =>
    `test -e "$(git rev-parse --git-dir)/git-crypt/key" && ${command}`;
  repo.write({ ".git/git-crypt/key": "key" });
  repo.git("config", "filter.crypt.clean", withKey("gzip -n"));
  repo.git("config", "filter.crypt.smudge", withKey("gzip -d"));
  repo.git("config", "filter.crypt.required", "true");
  repo.git("config", "diff.crypt.textconv", "cat");
  repo.commit("Initial commit", {
    ".gitattributes": "secret filter=crypt diff=crypt\n",
    secret: "1\n2\n3\n",
  });
  repo.write({ secret: "mine\n2\n3\n" });
  const runs = hostIn(repo.dir);
  const { runId, branch } = await finished(runs, "sed -i s/3/run/ secret");
  expect(repo.sh(`git show ${branch}:secret | gzip -d`)).toBe("1\n2\nrun\n");
  expect(await runs.diff(runId)).toMatchObject({ patch: expect.stringContaining("-3\n+run\n") });
  repo.write({ secret: "mine\nlater\n3\n" });
  await runs.apply(runId);
  expect(repo.read("secret")).toBe("mine\nlater\nrun\n");
});

test("files that cannot be read are unseen, and stop no run", async () => {
  const repo = after("echo x > locked; echo open > open; echo mine > other/b; chmod 0 locked other/b");
  const start = [{ task: "cat open other/b" }];
  // Root can read anything, unless it gives that up.
  const plainUser =
    process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const { stdout } = await startHost({ cwd: repo.dir, stateDir: tmpWorkspace(), start }, {}, plainUser)
    .finished;
  expect(JSON.parse(stdout)).toMatchObject({ status: "completed", unseen: ["other/b", "locked"] });
});
