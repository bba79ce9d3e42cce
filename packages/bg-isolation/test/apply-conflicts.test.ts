import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { splitRegions, withMarkers } from "../src/review/regions.js";
import { finished, hostIn } from "./support/hosts.js";

async function conflicting() {
  const repo = tmpRepo({ a: "1\n2\n3\n4\n5\n", gone: "gone\n" });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "sed -i 's/2/run/; s/5/FIVE/' a; echo new > new; rm gone");
  repo.write({ a: "0\n1\nmine\n3\n4\n5\n", gone: "mine\n" });
  return { repo, runs, runId };
}

test("a conflict is explained with its lines, and the rest can be applied now and it later", async () => {
  const { repo, runs, runId } = await conflicting();
  expect(await runs.apply(runId, { explain: true })).toEqual({
    status: "conflict",
    paths: ["a", "gone"],
    conflicts: [
      {
        path: "a",
        reason: expect.stringContaining("same lines"),
        hunks: [{ line: 3, yours: "mine\n", theirs: "run\n" }],
      },
      { path: "gone", reason: expect.stringContaining("deleted"), hunks: [] },
    ],
  });
  expect(await runs.apply(runId, { skipConflicts: true })).toEqual({
    status: "applied",
    paths: ["new"],
    conflicted: ["a", "gone"],
  });
  expect(repo.sh("cat a gone")).toBe("0\n1\nmine\n3\n4\n5\nmine\n");
  repo.git("checkout", "-q", ".");
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a", "gone"] });
});

test("markers keep both versions, and a conflict that has no lines still blocks", async () => {
  const { repo, runs, runId } = await conflicting();
  expect(await runs.apply(runId, { markers: true })).toEqual({ status: "conflict", paths: ["gone"] });
  expect(await runs.apply(runId, { markers: true, skipConflicts: true })).toMatchObject({
    marked: ["a"],
    conflicted: ["gone"],
  });
  expect(repo.read("a")).toBe(`0\n1\n<<<<<<< yours\nmine\n=======\nrun\n>>>>>>> run ${runId}\n3\n4\nFIVE\n`);
});

test.each([
  ["two new files", "", "a\nb\nz\n", "a\nc\nz\n", "a\n<\nb\n=\nc\n>\nz\n"],
  ["a new file that is the start of the other", "", "a\nb\n", "a\n", "a\n<\nb\n=\n>\n"],
  ["no final newline", "a", "b", "c", "<\nb\n=\nc\n>\n"],
  ["CRLF", "a\r\n", "b\r\n", "c\r\n", "<\r\nb\r\n=\r\nc\r\n>\r\n"],
  ["a deleted block", "a\n{\n}\n", "a\n", "a\n{\nx\n}\n", "a\n<\n=\n{\nx\n}\n>\n"],
  ["bytes that are not UTF-8", "a\n", "\xe9\n", "\xff\n", "<\n\xe9\n=\n\xff\n>\n"],
  ["a change that both made", "a\n-\nb\n", "A\n-\nx\n", "A\n-\ny\n", "A\n-\n<\nx\n=\ny\n>\n"],
])("markers around %s", (_, base, yours, theirs, marked) => {
  const bytes = (text: string): Buffer => Buffer.from(text, "latin1");
  const text = withMarkers(splitRegions(bytes(base), bytes(yours), bytes(theirs)), "run").toString("latin1");
  expect(text.replace(/^([<=>])\1{6}[ a-z]*/gm, "$1")).toBe(marked);
});

const POEM = "first line\nsecond line\nthird line\nfourth line\nfifth line\n";
const EDIT = "sed -i s/first/mine/";

test.each([
  ["the run renames a file that the person edits", "mv old new; sed -i s/fifth/run/ new", `${EDIT} old`],
  ["the person renames a file that the run edits", "sed -i s/fifth/run/ old", `mv old new; ${EDIT} new`],
  [
    "the person commits that rename",
    "sed -i s/fifth/run/ old",
    `git mv old new; git commit -qm Move; ${EDIT} new`,
  ],
  ["both rename it alike", "mv old new; sed -i s/fifth/run/ new", `mv old new; ${EDIT} new`],
])("%s, and both changes arrive under the new name", async (_, task, person) => {
  const repo = tmpRepo({ old: POEM });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, task);
  repo.sh(person);
  expect((await runs.apply(runId)).status).toBe("applied");
  expect(repo.sh("ls; cat new")).toBe(`new\n${POEM.replace("first", "mine").replace("fifth", "run")}`);
  expect(await runs.apply(runId)).toEqual({ status: "nothing" });
});

test.each([
  [
    "they edit the line that the run edited in its renamed file",
    "mv old new; sed -i s/first/run/ new",
    `${EDIT} old`,
  ],
  ["they delete the file, and rename one that is like it", "sed -i s/fifth/run/ old", "rm old; mv twin new"],
])("it conflicts if %s", async (_, task, person) => {
  const repo = tmpRepo({ old: POEM, twin: `${POEM}sixth line\n` });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, task);
  repo.sh(person);
  const before = repo.sh("tail *");
  expect(await runs.apply(runId, { skipConflicts: true })).toEqual({
    status: "nothing",
    conflicted: ["old"],
  });
  expect(repo.sh("tail *")).toBe(before);
});

test("a rename of case is saved where git ignores case and the worktree's disk does not", async () => {
  const repo = tmpRepo({ "Readme.md": POEM });
  repo.git("config", "core.ignoreCase", "true");
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "mv Readme.md README.md");
  repo.sh(`${EDIT} Readme.md`);
  await runs.apply(runId);
  expect(repo.sh("ls; head -1 README.md")).toBe("README.md\nmine line\n");
});
