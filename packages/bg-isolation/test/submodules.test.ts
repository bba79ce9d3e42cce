import { rmSync } from "node:fs";
import { Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { changedOn, finished, hostIn, leftovers } from "./support/hosts.js";

const SUBMODULE = "git -c protocol.file.allow=always submodule -q";
const WORK = "git switch -qc fix; echo fix > lib.txt; git commit -qam Fix; git rev-parse HEAD";

/** A checkout with `vendor/lib`, which has `deep`. */
function superproject(): { repo: Repo; remotes: Repo[] } {
  const remotes = [tmpRepo({ "deep.txt": "deep\n" }), tmpRepo({ "lib.txt": "lib\n" })];
  const [deep, lib] = remotes as [Repo, Repo];
  const repo = tmpRepo({ a: "a\n" });
  lib.sh(`${SUBMODULE} add ${deep.dir} deep; git commit -qm Deep`);
  repo.sh(
    `${SUBMODULE} add ${lib.dir} vendor/lib; ${SUBMODULE} update --init --recursive; git commit -qm Lib`,
  );
  return { repo, remotes };
}

test("submodules are filled from the local copies, and the person's stay as they were", async () => {
  const { repo, remotes } = superproject();
  for (const { dir } of remotes) rmSync(dir, { recursive: true });
  const settings = repo.read(".git/modules/vendor/lib/config");
  const task = `${SUBMODULE} update --init --recursive; git status -s; cat vendor/lib/*.txt vendor/lib/deep/*; echo b > b`;
  const result = await finished(hostIn(repo.dir), task);
  expect([result.summary, result.unseen, result.note]).toEqual(["lib\ndeep\n", undefined, undefined]);
  expect([changedOn(repo, result.branch), leftovers(repo)]).toEqual([
    ["A b"],
    [`refs/heads/${result.branch}`],
  ]);
  expect([repo.read(".git/modules/vendor/lib/config"), repo.status()]).toEqual([settings, []]);
});

test("one with no local copy, or with uncommitted edits, is unseen", async () => {
  const { repo } = superproject();
  repo.sh(`cd vendor/lib; ${SUBMODULE} deinit deep; echo mine > lib.txt`);
  expect(await finished(hostIn(repo.dir), "cat vendor/lib/lib.txt")).toMatchObject({
    summary: "lib\n",
    unseen: ["vendor/lib", "vendor/lib/deep"],
  });
});

test.each([
  ["was filled", "true", `(cd vendor/lib; ${WORK}); ${SUBMODULE} update`],
  [
    "it cloned",
    `${SUBMODULE} deinit --all`,
    `${SUBMODULE} update --init; (cd vendor/lib; ${WORK}); ${SUBMODULE} update`,
  ],
  [
    "it then removed",
    `${SUBMODULE} deinit --all`,
    `${SUBMODULE} update --init; (cd vendor/lib; ${WORK}); ${SUBMODULE} deinit -f --all`,
  ],
])("a commit that a run left in a submodule which %s keeps the folder", async (_, prepare, task) => {
  const { repo } = superproject();
  repo.sh(prepare);
  const { summary = "", note, worktreePath = "" } = await finished(hostIn(repo.dir), task);
  expect(note).toContain("(vendor/lib) cannot go on a branch");
  const revived = `${SUBMODULE} update --init; git -C vendor/lib rev-parse fix`;
  expect(new Repo(worktreePath).sh(revived)).toBe(summary);
});

test("a commit in a repository that a submodule ignores keeps the folder", async () => {
  const { repo } = superproject();
  const ignore = "mkdir -p .git/info; echo cache/ > .git/info/exclude";
  const task = `cd vendor/lib; ${ignore}; git init -q cache/x; cd cache/x; git commit -q --allow-empty -m Precious`;
  const { note, worktreePath } = await finished(hostIn(repo.dir), task);
  expect(note).toContain("(vendor/lib/cache/x)");
  expect(new Repo(`${worktreePath}/vendor/lib/cache/x`).git("log", "--format=%s")).toBe("Precious\n");
});
