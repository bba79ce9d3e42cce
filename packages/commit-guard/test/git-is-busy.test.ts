import { expect, test } from "vitest";
import { scene } from "./support/scene.js";

test.each([
  ["merge", "git merge other"],
  ["rebase", "git rebase other"],
  ["cherry-pick", "git cherry-pick other"],
  ["revert", "git revert other"],
  ["unresolved", "git switch -q other; echo S > f; git stash -q; git switch -q main; git stash pop"],
  ["index.lock", "touch .git/index.lock"],
])("a commit is refused, naming the %s", async (word, command) => {
  const s = scene({ f: "f\n" });
  s.repo.sh(
    "git switch -qc other; echo O > f; git commit -qam o; git switch -q main; echo M > f; git commit -qam m",
  );
  s.repo.sh(`${command} || true`);
  await s.agent({ new: "A\n" });
  const head = s.repo.head();
  expect(await s.guard.commit("m")).toEqual({ status: "refused", reason: expect.stringContaining(word) });
  expect(s.repo.head()).toBe(head);
  expect(s.repo.exists(".git/index.lock")).toBe(word === "index.lock");
});

test("an index that is locked just as HEAD moves is brought along by the next call", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  s.hook("reference-transaction", '[ "$1" != committed ] || touch .git/index.lock');
  await s.commit();
  s.repo.sh("rm .git/index.lock");
  expect(await s.guard.changes()).toMatchObject({ paths: [], conflicts: [] });
  expect(s.repo.status()).toEqual([]);
});
