import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { COMMANDS, isCommand } from "../src/index.js";
import { call, startAgent } from "./start-agent.js";

/** An agent that runs each prompt as a shell command, in a checkout where the person has changed line one. */
async function agentBesidePerson() {
  const repo = tmpRepo({ "a b.txt": "one\ntwo\nthree\n" });
  repo.write({ "a b.txt": "PERSON\ntwo\nthree\n" });
  const app = await startAgent(
    ({ step, prompt }) => (step === 0 ? call("run_shell", { command: prompt.split("\n").at(-1) }) : {}),
    { workspace: repo.dir },
  );
  return { repo, app };
}

test("/diff shows and /commit takes the agent's lines only", async () => {
  const { repo, app } = await agentBesidePerson();
  expect((await app.send("sed -i s/two/AGENT/ 'a b.txt'")).changed).toEqual(["a b.txt"]);

  const { diff } = await app.command("/diff");
  await app.command("/commit Don't touch $HOME, or `it`");

  expect(diff).toContain("+AGENT");
  expect(diff).not.toContain("PERSON");
  expect(repo.git("show", "HEAD:a b.txt")).toBe("one\nAGENT\nthree\n");
  expect(repo.git("log", "-1", "--format=%s")).toBe("Don't touch $HOME, or `it`\n");
  expect(repo.status()).toEqual([" M a b.txt"]);
  expect((await app.command("/commit")).text).toMatch(/Nothing to commit/);
});

test("/commit takes its words for the message, and for paths only before -m", async () => {
  const repo = tmpRepo({ Makefile: "all:\n", "test/a": "a\n" });
  const script = [call("run_shell", { command: "rm Makefile; echo b > test/a; echo c > c.txt" }), {}];
  const app = await startAgent(script, { workspace: repo.dir });
  await app.send("Go");

  expect(await app.command("/commit typo.txt -m Fix")).toMatchObject({ status: "error" });
  await app.command("/commit Makefile -m Drop make");
  await app.command("/commit c.txt");
  expect(repo.git("log", "-2", "--format=%s", "--name-only")).toBe(
    "c.txt\n\nc.txt\ntest/a\nDrop make\n\nMakefile\n",
  );
});

test("a conflict is named, and --include settles it", async () => {
  const { repo, app } = await agentBesidePerson();
  await app.send("sed -i s/PERSON/BOTH/ 'a b.txt'");

  expect(await app.command("/commit")).toMatchObject({
    status: "error",
    text: expect.stringMatching(/a b.txt.*--include/s),
  });
  expect(await app.command("/commit —include “a b.txt”")).toMatchObject({ status: "ok" });
  expect(repo.git("log", "-1", "--format=%s")).toBe("Update a b.txt\n");
});

test("/undo takes back one turn, tells the model, and /redo brings it back", async () => {
  const { repo, app } = await agentBesidePerson();
  await app.send("echo first > new.txt");
  await app.send("rm 'a b.txt'");

  expect((await app.command("/undo")).text).toContain("a b.txt");
  expect([repo.read("a b.txt"), repo.read("new.txt")]).toEqual(["PERSON\ntwo\nthree\n", "first\n"]);
  await app.command("/redo");
  expect(repo.exists("a b.txt")).toBe(false);

  await app.send("true");
  expect(app.lastRequest().prompt).toMatch(/undid your last changes to a b.txt.*brought back/s);
});

test("/log, /show, /blame and /status show the turns, and /undo takes an earlier one or one file", async () => {
  const { repo, app } = await agentBesidePerson();
  for (const name of ["t1", "t2", "t3"]) await app.send(`echo ${name} > ${name}.md`);

  expect(await app.command("/log")).toMatchObject({
    text: expect.stringMatching(/^Turn 3 .*uncommitted\n {2}echo t3 > t3.md\n {2}t3.md\nTurn 2/),
    turns: [{ turn: 3 }, { turn: 2 }, { turn: 1 }],
  });
  expect((await app.command("/show 2")).diff).toContain("+t2");
  expect((await app.command("/blame 'a b.txt'")).text).toBe("you\n  1  PERSON");
  expect((await app.command("/status")).text).toMatch(/t1.md +agent \(turn 1\)/);
  expect(await app.command("/undo --include t1.md")).toMatchObject({
    status: "error",
    text: expect.stringContaining("/undo --turn 1 t1.md"),
  });
  expect(await app.command("/undo --turn 2")).toMatchObject({ data: { status: "done", paths: ["t2.md"] } });
  await app.command("/disown t3.md");
  await app.command("/undo t1.md");
  expect(repo.status()).toEqual([" M a b.txt", "?? t3.md"]);
  await app.command("/restore t1.md");
  expect(repo.read("t1.md")).toBe("t1\n");
});

test("/commit has the model write the message, from the chosen hunks and the repository's log", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  repo.commit("feat(a): begin");
  repo.git("config", "handrail.trailer", "true");
  repo.write({ "a.txt": "PERSON\n" });
  const script = [
    call("run_shell", { command: "echo wanted > b.txt; echo drive-by > c.txt" }),
    {},
    { text: "```\nfeat(b): add\n```" },
  ];
  const app = await startAgent(script, { workspace: repo.dir });
  await app.send("Go");

  await app.command("/commit -p", {
    approve: async ({ diff }) => ({ status: diff?.includes("+wanted") ? "approved" : "denied" }),
  });

  expect(app.lastRequest().prompt).toMatch(/feat\(a\): begin.*\+wanted/s);
  expect(app.lastRequest().prompt).not.toMatch(/PERSON|drive-by/);
  expect(repo.git("show", "--format=%B", "--name-only")).toMatch(
    /^feat\(b\): add\n\nAssisted-by: minimal-agent:.+\n+b.txt\n$/,
  );
});

test("a state directory that git sees is not the agent's work", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const app = await startAgent([call("run_shell", { command: "echo x | tee b.txt .state/x" }), {}], {
    workspace: repo.dir,
    gitignore: "off",
  });
  await app.send("Go");

  await app.command("/commit");

  expect(repo.git("ls-files")).toBe("a.txt\nb.txt\n");
});

test.each([
  ["/diff", /not in a git repository/],
  ["/undo", /not in a git repository/],
  ["/undo --turn last", /whole number/],
  ["/redo a.txt", /no path/],
  ["/claim", /Name the files/],
  ["/blame", /Name one file/],
  ["/commit --amend", /no option --amend/],
  ["/commit --include", /needs a value/],
  ["/resume", /Name a conversation/],
  ["/resume nope", /no session "nope"/],
  ["/apply", /Name a run/],
  ["/discard nope", /no background run "nope"/],
  ["/bg", /Give a task/],
  ["/bg --isolation some Do it", /auto, worktree or none/],
  ["/schedule every often Do it", /not an interval/],
  ["/schedule tomorrow Do it", /Write one of/],
  ["/repair", /Name the gate/],
  ["/model openai/", /no id/],
  ["/fly", /no command \/fly/],
])("%s in a plain folder is an error that says why", async (line, message) => {
  const app = await startAgent([]);

  expect(await app.command(line)).toEqual({ status: "error", text: expect.stringMatching(message) });
});

test("/help names every command, and a path is not one", async () => {
  const { text } = await (await startAgent([])).command("/help");

  for (const { name } of COMMANDS) expect(text).toContain(`/${name}`);
  expect(["/undo", " /bg x", "/etc/hosts is wrong", "a /undo"].map(isCommand)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
