import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test("a rejecting hook refuses with its output, and nothing changes", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  s.hook("pre-commit", "echo lint says no; exit 3");
  const state = (): string => s.repo.sh("git rev-parse HEAD; cksum .git/index f");
  const before = state();
  expect(await s.guard.commit("m")).toEqual({
    status: "refused",
    reason: expect.stringContaining("lint says no"),
  });
  expect(state()).toBe(before);
});

test("all four hooks run in git's order, from core.hooksPath, and see only the agent's files staged", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  s.repo.sh("echo P > g; git add g");
  await s.agent({ f: "A\n" });
  s.hook("pre-commit", "echo $GIT_AUTHOR_NAME $(git diff --cached --name-only) >> .git/log");
  s.hook("prepare-commit-msg", 'echo $2 >> .git/log; printf "\\nPrepared\\n" >> "$1"');
  s.hook("commit-msg", 'printf "Checked\\n\\n\\n" >> "$1"');
  s.hook("post-commit", "git diff --cached --name-only >> .git/log; exit 1");
  s.repo.sh("mv .git/hooks .git/mine; git config core.hooksPath .git/mine");
  await s.commit();
  expect(s.repo.read(".git/log")).toBe("Test f\nmessage\ng\n");
  expect(s.repo.git("log", "-1", "--format=%B")).toBe("The agent's work\n\nPrepared\nChecked\n\n");
});

test("a formatter works on the agent's own files, and its work is undone with them", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "ugly\n", new: "ugly too\n" });
  s.hook(
    "pre-commit",
    "for f in $(git diff --cached --name-only); do sed -i s/ugly/neat/ $f; git add $f; done",
  );
  await s.commit();
  expect([s.inHead("f"), s.inHead("new"), s.repo.status()]).toEqual(["neat\n", "neat too\n", []]);
  expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f", "new"] });
});

test("a formatter that fixes and rejects lets the second try through", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "ugly\n" });
  s.hook("pre-commit", "grep -q ugly f || exit 0; sed -i s/ugly/neat/ f; exit 1");
  expect((await s.guard.commit("m")).status).toBe("refused");
  await s.commit();
  expect(s.inHead("f")).toBe("neat\n");
});

test.each(["pre-commit", "commit-msg"])(
  "`git add -A` in %s pulls in nothing of the person's",
  async (hook) => {
    const s = scene({ f: lines("a b c"), g: "g\n" });
    s.repo.write({ f: lines("P b c"), g: "P\n", notes: "P\n" });
    await s.agent({ f: lines("P b A") });
    s.hook(hook, "echo made > generated; git add -A");
    expect(await s.guard.commit("m")).toMatchObject({
      status: "committed",
      paths: ["f"],
      skipped: ["generated"],
    });
    expect([s.inHead("f"), s.repo.status()]).toEqual([
      lines("a b A"),
      [" M f", " M g", "?? generated", "?? notes"],
    ]);
  },
);

test("the repository's identity and signing apply, and a failing signer refuses", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  s.repo.sh("git config user.name Local; git config commit.gpgSign yes; git config gpg.program false");
  expect(await s.guard.commit("m")).toEqual({ status: "refused", reason: expect.stringContaining("sign") });
  s.hook("signer", "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo the signature");
  s.repo.git("config", "gpg.program", s.repo.path(".git/hooks/signer"));
  await s.commit();
  expect(s.repo.git("cat-file", "commit", "HEAD")).toMatch(/author Local .*gpgsig the signature/s);
});

test.each([0, 1])(
  "the agent's line stays its own when a formatter that exits with %i lays out a shared file",
  async (code) => {
    const s = scene({ f: lines("a b c") });
    s.repo.write({ f: lines("a p='P' b c") });
    await s.agent({ f: lines("a p='P' x='A' b c") });
    s.hook("pre-commit", `grep -q ';' f && exit 0; sed -i "/=/{s/=/ = /;s/$/;/}" f; git add f; exit ${code}`);
    expect((await s.guard.commit("m")).status).toBe(code ? "refused" : "committed");
    if (code) await s.commit();
    expect(s.inHead("f")).toBe("a\nx = 'A';\nb\nc\n");
    expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f"] });
    expect(s.repo.read("f")).toBe("a\np = 'P';\nb\nc\n");
  },
);

test("other words that reach the agent's line in a shared file while a hook runs are not the agent's", async () => {
  const s = scene({ f: lines("a b c") });
  s.repo.write({ f: lines("P b c") });
  await s.agent({ f: lines("P b A") });
  s.hook("pre-commit", "sed -i s/A/saved/ f; rm $0; exit 1");
  await s.guard.commit("m");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["f"] });
});

test("a hook that reads COMMIT_EDITMSG, as commitlint does, sees this commit's message", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  s.hook("commit-msg", "! grep bad .git/COMMIT_EDITMSG");
  expect((await s.guard.commit("bad")).status).toBe("refused");
});
