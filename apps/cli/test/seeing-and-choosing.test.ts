import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson, onTerminal, PERSONS_WORK } from "./handrail.js";
import { agentIn } from "./recorded-agent.js";

const numbers = (changed: Record<number, string> = {}): string =>
  Array.from({ length: 20 }, (_, n) => `${changed[n + 1] ?? n + 1}\n`).join("");

async function threeTurns() {
  const repo = dirtyRepo();
  const agent = agentIn(repo);
  await agent.turn("Write the first", { "t1.md": "first\n" });
  await agent.turn("Shout\nthe end", { "app.txt": "ONE\ntwo\nTHREE\n", "t2.md": "second\n" });
  await agent.turn("Write the third", { "sub/t3.md": "third\n" });
  const say = async (...args: string[]) => (await handrail(repo.dir, args)).stdout;
  return { repo, agent, say };
}

test("status, log, show, blame and diff say who did what, and when", async () => {
  const { repo, say } = await threeTurns();

  expect(await say("status")).toBe(`modified  app.txt     you, agent (turn 2)
new       notes.txt   you
modified  staged.txt  you; staged: you
new       sub/t3.md   agent (turn 3)
new       t1.md       agent (turn 1)
new       t2.md       agent (turn 2)
`);
  expect(await say("log", "app.txt")).toMatch(
    /^Turn 2 {2}[\d-]{10} \d\d:\d\d {2}agent {2}uncommitted\n {2}Shout the end\n {2}app.txt, t2.md\n$/,
  );
  expect(await say("show", "1")).toMatch(/^Turn 1 .*Write the first\ndiff --git.*\+first\n$/s);
  expect(await say("blame", "app.txt")).toBe("you\n  1  ONE\nagent (turn 2): Shout the end\n  3  THREE\n");
  expect(await say("diff", "--turn", "2", "--stat")).toBe(
    "app.txt  +1 -1\nt2.md    +1 -0\n2 files changed, +2 -1\n",
  );
  expect(await handrailJson(repo.path("sub"), "diff", ".")).toMatchObject({ paths: ["sub/t3.md"] });
  expect(await handrailJson(repo.dir, "log")).toMatchObject({
    turns: [{ turn: 3 }, { turn: 2 }, { turn: 1 }],
  });
  expect((await onTerminal(repo.dir, ["diff"]).finished).stdout).toContain("\x1b[32m+first\x1b[0m");
});

test("a middle turn is undone and redone, one file is undone, and one turn is committed", async () => {
  const { repo, say } = await threeTurns();

  expect(await say("undo", "--turn", "2")).toBe("Undid turn 2, in:\n  app.txt\n  t2.md\n");
  expect(await say("log")).toMatch(/Turn 2 .* undone\n/);
  await say("redo", "--turn", "2");
  await say("undo", "t2.md");
  await say("commit", "--turn", "2", "-m", "Shout");

  expect(repo.git("show", "--format=", "--name-only")).toBe("app.txt\n");
  expect(repo.git("show", "HEAD:app.txt")).toBe("one\ntwo\nTHREE\n");
  expect(repo.status()).toEqual([...PERSONS_WORK, "?? sub/t3.md", "?? t1.md"]);
});

test("undo --to goes back over several turns, all or nothing", async () => {
  const { repo, agent, say } = await threeTurns();
  await agent.turn("Rewrite the third", { "sub/t3.md": "fourth\n" });
  repo.write({ "app.txt": "ONE\ntwo\nThree, mine\n" });

  expect(await handrail(repo.dir, ["undo", "--to", "1"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/app\.txt:3 .*you: +Three, mine\n +agent: +THREE\n.*--skip-conflicts/s),
  });
  expect(repo.read("sub/t3.md")).toBe("fourth\n");

  await say("undo", "--to", "1", "--skip-conflicts");
  expect([repo.read("app.txt"), repo.status()]).toEqual([
    "ONE\ntwo\nThree, mine\n",
    [...PERSONS_WORK, "?? t1.md"],
  ]);
});

test("a changed binary file does not pass for an unchanged one", async () => {
  const repo = tmpRepo({ logo: "\0old" });
  await agentIn(repo).turn("Redraw", { logo: "\0new" });
  expect((await handrail(repo.dir, ["diff", "--stat"])).stdout).toContain("logo  binary");
  expect((await handrail(repo.dir, ["blame", "logo"])).stdout).toContain("not text");
});

test("what an error says to type works from the folder that one is in", async () => {
  const { repo } = await threeTurns();
  const { stderr } = await handrail(repo.path("sub"), ["undo", "--include", "../t1.md"]);
  expect(stderr).toContain("handrail undo --turn 1 ../t1.md");
});

test("what the selection does not hold is an error that says what to type, and changes nothing", async () => {
  const { repo } = await threeTurns();
  const before = repo.status();
  const cases: [string[], string][] = [
    [["undo", "--include", "t1.md"], "handrail undo --turn 1 t1.md"],
    [["undo", "--turn", "3", "t1.md", "sub/t3.md"], "handrail undo --turn 1 t1.md"],
    [["commit", "-m", "x", "--turn", "3", "t1.md"], "handrail commit --turn 1 t1.md"],
    [["commit", "-m", "x", "notes.txt"], "handrail status"],
    [["commit", "-m", "x", "--include", "typo.md"], "Commit again without"],
    [["commit", "-m", "x", "--everything", "t1.md", "typo.md"], "handrail status"],
    [["undo", "--turn", "9"], "handrail log"],
    [["undo", "--to", "9"], "handrail log"],
    [["show", "9"], "handrail log"],
    [["restore", "t1.md", "--version", "9"], "--list"],
    [["blame", "typo.md"], "no file"],
  ];

  for (const [args, advice] of cases) {
    const { exitCode, stdout, stderr } = await handrail(repo.dir, args);
    expect([args, exitCode === 0, stdout + stderr]).toEqual([args, false, expect.stringContaining(advice)]);
  }
  expect(repo.status()).toEqual(before);
});

test("commit -p takes the hunks that are chosen, from a terminal or a pipe", async () => {
  const repo = tmpRepo({ f: numbers() });
  await agentIn(repo).turn("Edit", { f: numbers({ 1: "fix", 10: "drive-by", 20: "second fix" }) });

  await handrail(repo.dir, ["commit", "-p", "-m", "Fix"], { input: "?\nn\nk\ny\n" });
  expect(repo.git("show", "HEAD:f")).toBe(numbers({ 1: "fix" }));

  const { child, output, finished } = onTerminal(repo.dir, ["commit", "-p", "-m", "Fix again"]);
  await waitFor("the first hunk", () => /\+drive-by.*Commit this hunk/s.test(output.stdout));
  child.stdin.write("n\n");
  await waitFor("the second hunk", () => /\+second fix.*Commit this hunk/s.test(output.stdout));
  child.stdin.write("y\n");
  expect((await finished).exitCode).toBe(0);
  expect(repo.git("show", "HEAD:f")).toBe(numbers({ 1: "fix", 20: "second fix" }));
});

test("a conflict shows its line and both texts, and the rest of the file can be committed", async () => {
  const repo = tmpRepo({ f: numbers() });
  repo.write({ f: numbers({ 5: "mine" }) });
  await agentIn(repo).turn("Edit", { f: numbers({ 5: "both", 15: "free" }) });
  const conflict = expect.stringMatching(/f:5 .*you: +mine\n +agent: +both\n/s);

  expect(await handrail(repo.dir, ["diff"])).toMatchObject({
    stdout: expect.stringContaining("+free"),
    stderr: conflict,
  });
  expect(await handrail(repo.dir, ["status"])).toMatchObject({ stdout: conflict });
  expect(await handrail(repo.dir, ["commit", "-m", "x"])).toMatchObject({ exitCode: 1, stdout: conflict });
  expect(await handrail(repo.dir, ["commit", "-m", "x", "--skip-conflicts"])).toMatchObject({
    exitCode: 0,
    stdout: conflict,
  });
  expect(repo.git("show", "HEAD:f")).toBe(numbers({ 15: "free" }));
});

test("disown and claim correct an owner, and restore brings back a version", async () => {
  const { repo, agent, say } = await threeTurns();
  await agent.turn("Overwrite", { "t1.md": "overwritten\n" });

  await say("disown", "t2.md", "sub");
  await say("claim", "notes.txt");
  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["app.txt", "notes.txt", "t1.md"] });

  expect(await say("restore", "t1.md", "--list")).toMatch(
    /^2 .* agent \(turn 4\) +12 bytes +now\n1 .* agent \(turn 1\) +6 bytes\n/,
  );
  await say("restore", "t1.md");
  expect(repo.read("t1.md")).toBe("first\n");
  await say("restore", "t1.md", "--version", "2");
  expect(repo.read("t1.md")).toBe("overwritten\n");
});

test("agents are listed only while there is a choice, and --all takes them together", async () => {
  const { repo, say } = await threeTurns();
  await agentIn(repo, "0a1b2c3d-1111-2222-3333-444455556666").turn("Help out", { "other.md": "other\n" });

  expect((await handrail(repo.dir, ["diff"])).stderr).toMatch(
    /^Record: 0a1b2c3d-1111 {2}[\d :-]{16} {2}Help out\nOthers.*\n {2}agent {2}[\d :-]{16} {2}Write the third\n$/,
  );
  expect(await handrailJson(repo.dir, "commit", "--turn", "1", "-m", "x")).toMatchObject({
    id: "agent",
    paths: ["t1.md"],
  });
  await say("commit", "--all", "-m", "Both");

  expect(repo.status()).toEqual(PERSONS_WORK);
  expect(await say("log")).toMatch(/^Turn \d/);
});

test("--everything commits the person's work too, and leaves the index alone if a hook refuses", async () => {
  const { repo, say } = await threeTurns();
  const before = repo.status();
  repo.sh(
    "printf '#!/bin/sh\\necho lint failed; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
  );

  expect(await say("commit", "--everything", "-m", "All")).toContain("lint failed");
  expect(repo.status()).toEqual(before);

  repo.sh("rm .git/hooks/pre-commit sub/lib.txt");
  await handrail(repo.path("sub"), ["commit", "--everything", "--exclude", "../t1.md", "-m", "All"]);
  expect([repo.status(), repo.git("log", "-1", "--format=%s")]).toEqual([["?? t1.md"], "All\n"]);
});

test("saved keeps a save during a script the person's, and does nothing where no agent is recorded", async () => {
  const repo = dirtyRepo();
  const silent = { exitCode: 0, stdout: "", stderr: "" };
  expect(await handrail(repo.dir, ["saved", "notes.txt"])).toMatchObject(silent);
  expect(repo.exists(".git/handrail")).toBe(false);

  const { guard } = agentIn(repo);
  const step = await guard.begin({ writes: { kind: "anything" } });
  repo.write({ "notes.txt": "mine\nmore\n", generated: "\n" });
  expect(await handrail(tmpWorkspace(), ["saved", repo.path("notes.txt")])).toMatchObject(silent);
  await guard.end(step);

  expect(await guard.changes()).toMatchObject({ paths: ["generated"], conflicts: [] });
});
