import { cpSync } from "node:fs";
import { gitShim } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runGuard } from "./support/child.js";
import { lines, scene } from "./support/scene.js";

const STATE = ".git/handrail/commit-guard";

const storedBytes = ({ repo }: ReturnType<typeof scene>): number =>
  Number.parseInt(repo.sh(`du -sb ${STATE}`), 10);

test("a checkpoint and a file tool's step run no git, and a shell step runs two statuses", async () => {
  const { repo } = scene({ f: "f\n" });
  const shim = gitShim();
  const env = { PATH: shim.PATH };
  await runGuard(
    repo,
    "a",
    `await guard.track(() => fs.writeFileSync("f", "A"), { paths: ["f"] }); await guard.checkpoint();`,
    { env },
  );
  expect(shim.calls()).toEqual([]);
  await runGuard(repo, "a", `await guard.track(() => fs.writeFileSync("f", "B"));`, { env });
  expect(shim.calls()).toEqual([expect.stringContaining(" status "), expect.stringContaining(" status ")]);
});

test("the person's content is kept privately, outside the repository's objects and refs", async () => {
  const s = scene({ f: lines("a b") });
  s.repo.write({ f: lines("private b"), notes: "private too\n" });
  await s.agent({ f: lines("private A") });
  await s.commit();
  expect(s.repo.git("cat-file", "--batch-all-objects", "--batch")).not.toContain("private");
  expect(s.repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\n");
  expect(s.repo.sh("find .git/handrail -perm /077; find .git -name 'handrail-turn*'")).toBe("");
});

test("snapshots that nothing needs are pruned", async () => {
  const s = scene({ f: "f\n" });
  for (let save = 0; save < 8; save++) {
    s.repo.write({ big: String(save).repeat(600_000) });
    await s.agent(`echo ${save} >> f`);
  }
  expect(storedBytes(s)).toBeLessThan(2_500_000);
});

test("a file over the limit is not stored, can be committed, and is listed as beyond undo", async () => {
  const s = scene({ f: "f\n", tracked: "t".repeat(2000) }, { maxFileBytes: 1000 });
  s.repo.sh("truncate -s 10G sparse; head -c 3000 /dev/urandom > doomed");
  await s.agent("rm doomed; head -c 4000 /dev/urandom > made; echo A >> f");
  await s.tool({ tracked: "u".repeat(2000) });
  expect(storedBytes(s)).toBeLessThan(100_000);
  expect(await s.commit()).toEqual(["f", "made", "tracked"]);
  expect(s.repo.status()).toEqual(["?? sparse"]);
  expect(await s.guard.undo()).toEqual({
    status: "done",
    paths: ["f"],
    skipped: ["doomed", "made", "tracked"],
  });
});

test("a record in the first format is continued", async () => {
  const s = scene();
  cpSync(new URL("fixtures/v1", import.meta.url), s.repo.path(STATE), { recursive: true });
  s.repo.write({ f: lines("A P"), open: "?\n" });
  expect(await s.guard.commit("m")).toMatchObject({ paths: ["f"], unclaimed: ["open"] });
  expect(s.inHead("f")).toBe("A\n");
});

test.each([
  ['{"format":"commit-guard/log","version":3}\n', /newer/],
  ["not JSON\n", /damaged/],
])("a log that holds %j is refused before the action, and left as it is", async (text, reason) => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  const file = `${STATE}/log.jsonl`;
  s.repo.write({ [file]: text });
  await expect(s.agent({ f: "B\n" })).rejects.toMatchObject({
    code: "STATE_UNREADABLE",
    message: expect.stringMatching(reason),
  });
  expect([s.repo.read(file), s.repo.read("f")]).toEqual([text, "A\n"]);
});
