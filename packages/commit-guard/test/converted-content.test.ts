import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const crlf = (words: string): string => lines(words).replaceAll("\n", "\r\n");

test.each(["git config core.autocrlf true", "echo '* text eol=crlf' > .git/info/attributes"])(
  "after `%s`, CRLF stays on disk only",
  async (setUp) => {
    const s = scene({ f: lines("a b c"), g: lines("a b") });
    s.repo.sh(`mkdir -p .git/info; ${setUp}; rm f g; git checkout -q .`);
    s.repo.write({ f: crlf("P b c") });
    await s.agent({ f: crlf("P A c"), new: crlf("n") });
    await s.agent("rm g");
    await s.commit();
    expect([s.inHead("f"), s.inHead("new"), s.repo.status()]).toEqual([lines("a A c"), "n\n", [" M f"]]);
    await s.guard.undo();
    expect([s.repo.read("f"), s.repo.read("g")]).toEqual([crlf("P b c"), crlf("a b")]);
  },
);

test("a file that was committed with CRLF keeps it under autocrlf", async () => {
  const s = scene({ f: crlf("a b") });
  s.repo.git("config", "core.autocrlf", "true");
  await s.tool({ f: crlf("a A") });
  await s.commit();
  expect([s.inHead("f"), s.repo.status()]).toEqual([crlf("a A"), []]);
});

test("clean and smudge filters apply, and the person's version stays out of the repository", async () => {
  const s = scene({ ".gitattributes": "*.txt filter=shout\n" });
  s.repo.sh("git config filter.shout.clean 'tr a-z A-Z'; git config filter.shout.smudge 'tr A-Z a-z'");
  s.repo.commit("Add", { "f.txt": lines("a b c"), "g.txt": lines("g") });
  s.repo.write({ "f.txt": lines("p b c") });
  await s.agent({ "f.txt": lines("p x c"), "g.txt": lines("y") });
  await s.commit();
  expect([s.inHead("f.txt"), s.inHead("g.txt")]).toEqual([lines("A X C"), "Y\n"]);
  expect(s.repo.git("cat-file", "--batch-all-objects", "--batch")).not.toMatch(/^p$/im);
  await s.guard.undo();
  expect([s.repo.read("f.txt"), s.repo.read("g.txt")]).toEqual([lines("p b c"), "g\n"]);
});

test("behind a filter whose output is binary, the lines of the working file merge", async () => {
  const s = scene({ ".gitattributes": "*.txt filter=seal\n" });
  s.repo.sh("git config filter.seal.clean 'gzip -n'; git config filter.seal.smudge 'gzip -d'");
  s.repo.commit("Add", { "f.txt": lines("a b c") });
  s.repo.write({ "f.txt": lines("P b c") });
  await s.agent({ "f.txt": lines("P b A") });
  await s.commit();
  expect(s.repo.sh("git show HEAD:f.txt | gzip -d")).toBe(lines("a b A"));
  await s.guard.undo();
  expect(s.repo.read("f.txt")).toBe(lines("P b c"));
});
