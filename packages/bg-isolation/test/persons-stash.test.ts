import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Repo, tmpRepo, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import type { BackgroundRuns, RunResult } from "../src/index.js";
import { changedOn, finished, hostIn, shell } from "./support/hosts.js";

/** Two entries: the newer has a line in `a` and an untracked file, and the older a line in `b`. */
function stashedRepo(): Repo {
  const repo = tmpRepo({ a: "1\n2\n3\n4\n", b: "b\n" });
  repo.sh("echo 'SECRET older' >> b; git stash -q");
  repo.sh("sed -i 's/1/SECRET newer/' a; echo 'SECRET notes' > notes; git stash push -qu -m 'My idea'");
  return repo;
}

const stashOf = (repo: Repo): string => repo.git("stash", "list", "--format=%gd %H %gs");
const journalOf = ({ stateDir }: BackgroundRuns): string =>
  readFileSync(join(stateDir, "background/journal.jsonl"), "utf8");
const onBranches = (repo: Repo): string => repo.git("log", "--branches", "--patch", "--format=");

test.each([
  ["pops the top entry", "git stash -q; git stash pop -q"],
  ["pops an older entry", "git stash pop -q stash@{1}"],
  ["pops both and commits them", "git stash pop -q; git stash pop -q; git add -A; git commit -qm All"],
  [
    "pops, commits and reverts",
    "git stash pop -q; git add -A; git commit -qm All; git revert --no-edit HEAD",
  ],
  ["applies an entry", "git stash apply -q"],
  ["clears the stash", "git stash clear"],
])("after a run that %s, the stash is as it was and the branch has the run's line alone", async (_, task) => {
  const repo = stashedRepo();
  const before = stashOf(repo);
  const runs = hostIn(repo.dir);
  const { runId, branch, note } = await finished(runs, `${task}; sed -i s/4/run/ a`);
  expect([stashOf(repo), note]).toEqual([before, expect.stringContaining("stash entry")]);
  expect(repo.git("show", `${branch}:a`)).toBe("1\n2\n3\nrun\n");
  expect(onBranches(repo)).not.toContain("SECRET");
  repo.sh("git stash clear; git gc -q --prune=now");
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a"] });
  expect(repo.read("a")).toBe("1\n2\n3\nrun\n");
});

test.each([
  ["rewrites a popped line", "git stash pop -q; sed -i s/newer/NEWER/ a"],
  [
    "moves popped lines to another file",
    "git stash pop -q; cat a notes > moved; git checkout -q a; rm notes",
  ],
  [
    "resolves a pop that conflicted",
    "sed -i s/1/run/ a; git commit -qam Run; ! git stash pop; sed -i '/^[<=>]/d' a; rm notes",
  ],
])("a run that %s has no branch, and keeps its work", async (_, task) => {
  const repo = stashedRepo();
  const before = stashOf(repo);
  const result = await finished(hostIn(repo.dir), task);
  expect([stashOf(repo), result.branch, result.canApply]).toEqual([before, undefined, true]);
  expect(onBranches(repo)).not.toContain("SECRET");
});

/** Lets the person act once the run has begun, and the run do its task after that. */
async function around(
  repo: Repo,
  person: (runs: BackgroundRuns) => unknown,
  task: string,
): Promise<RunResult> {
  const runs: BackgroundRuns = hostIn(repo.dir, {
    execute: async (context) => {
      await person(runs);
      return shell(context);
    },
  });
  return finished(runs, task);
}

test("the person's own pop during a run is not undone", async () => {
  const repo = stashedRepo();
  const { note, branch } = await around(repo, () => repo.git("stash", "pop", "-q"), "sed -i s/4/run/ a");
  expect([note, changedOn(repo, branch)]).toEqual([undefined, ["M a"]]);
  expect(stashOf(repo)).not.toContain("My idea");
});

test("an entry that the person makes during the run is theirs too", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const stashLate = (runs: BackgroundRuns): Promise<unknown> => {
    repo.sh("echo SECRET >> a; git stash push -qm Late");
    return waitFor("the host to see it", () => journalOf(runs).includes("Late"));
  };
  const { branch } = await around(repo, stashLate, "git stash pop -q; echo x > x");
  expect([stashOf(repo), changedOn(repo, branch)]).toEqual([expect.stringContaining("Late"), ["A x"]]);
});

test.each(["true", "git switch -qc side", "git checkout -q --detach"])(
  "an entry that the run makes and pops itself after `%s` is its work",
  async (move) => {
    const repo = tmpRepo({ a: "a\n" });
    const runs: BackgroundRuns = hostIn(repo.dir, {
      async execute(context) {
        shell(context);
        await waitFor("the host to see it", () => journalOf(runs).includes("WIP on"));
        shell({ ...context, task: "git stash pop -q" });
      },
    });
    const { branch, note } = await finished(runs, `${move}; echo run >> a; git stash -q`);
    expect([stashOf(repo), note, changedOn(repo, branch)]).toEqual(["", undefined, ["M a"]]);
  },
);

test("a stash that the run leaves alone changes nothing, though it edits the same file", async () => {
  const repo = stashedRepo();
  const { note, branch } = await finished(hostIn(repo.dir), "sed -i s/1/run/ a; git commit -qam Own");
  expect([note, repo.git("log", "-1", "--format=%s", `${branch}`)]).toEqual([undefined, "Own\n"]);
});

test.each([
  ["on its branch", "true", "true"],
  ["above the person's edits", "echo mine > mine", "true"],
  ["on a detached HEAD", "true", "git checkout -q --detach"],
])("an entry that the run leaves %s is named, and outlasts the stash", async (_, person, move) => {
  const repo = tmpRepo({ a: "a\n" });
  repo.sh(person);
  const { note, strayRef } = await finished(
    hostIn(repo.dir),
    `${move}; echo run >> a; git stash push -qm Later`,
  );
  expect(note).toMatch(/left work of its own in the stash, as "On .*: Later"/);
  repo.sh(`git stash clear; git gc -q --prune=now; git stash apply -q ${strayRef}`);
  expect(repo.read("a")).toBe("a\nrun\n");
});

test.each(["true", "git checkout -q --detach"])(
  "an entry that the person makes after `%s` is not called the run's",
  async (move) => {
    const repo = tmpRepo({ a: "a\n" });
    repo.sh(move);
    const { note, strayRef } = await around(
      repo,
      () => repo.sh("echo mine >> a; git stash -q"),
      "echo x > x",
    );
    expect([note, strayRef]).toEqual([undefined, undefined]);
  },
);
