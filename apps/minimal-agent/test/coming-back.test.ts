import { readdirSync } from "node:fs";
import { type ModelRequest, startModelServer, tmpRepo, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";
import { openTerminal, talk } from "./terminal.js";

const UP = "\x1b[A";

/** "Write PATH TEXT" writes that file. */
function obey({ prompt, step }: ModelRequest) {
  const [, path, content] = /Write (\S+) (.*)$/.exec(prompt) ?? [];
  return path && step === 0
    ? call("write_file", { path, content: `${content}\n` })
    : { text: "As you wish." };
}

async function checkout(files: Record<string, string> = {}) {
  const repo = tmpRepo({ "a.txt": "one\n", ...files });
  const server = await startModelServer(obey);
  const place = { cwd: repo.dir, env: server.env() };
  const send = (line: string, ...flags: string[]) => runAgent(["-p", line, ...flags], place);
  const stored = () =>
    readdirSync(repo.path(".minimal-agent/sessions")).filter((name) => name.endsWith(".jsonl"));
  return { repo, server, place, send, stored };
}

test("a resumed conversation shows its last turns, and Up recalls the last run's prompts", async () => {
  const first = await talk(obey);
  await first.enter("Write b.txt hello");
  await first.enter("Two \x1b[200~lines\rhere\x1b[201~");
  await first.enter(" /exit");
  await first.exitCode;

  const { see, type } = openTerminal(["--continue"], first.place);
  for (const text of ["» Write b.txt hello", "· write_file b.txt", "As you wish.", "» Two lines", "Going on"])
    await see(text);
  type(`${UP}\r`);
  await see("tokens");
  expect(first.server.requests.at(-1)?.history.filter(({ kind }) => kind === "user")).toMatchObject([
    { text: "Write b.txt hello" },
    { text: "Two lines\nhere" },
    { text: "Two lines\nhere" },
  ]);
});

test("Tab completes commands and paths, and what a ! command writes is the person's", async () => {
  const { repo, server, enter, see, type } = await talk(obey);
  repo.write({ "src/deep.ts": "" });
  await enter("!echo mine > a.txt; echo $((6 * 7))");
  await see("42");
  await see("\n> ");
  type("/dif\t");
  await see("/diff ");
  type("\r");
  await see("no uncommitted changes");
  await see("\n> ");
  type("Look at sr\t");
  await see("src/");
  type("\t");
  await see("deep.ts");
  type("\r");
  await see("As you wish.");
  expect(server.requests[0]?.prompt).toMatch(/The person ran.*\n42\n.*Look at src\/deep.ts$/s);
});

test("CLAUDE.md is read where there is no AGENTS.md", async () => {
  const { repo, server, send } = await checkout({ "CLAUDE.md": "Use tabs." });
  await send("Hello");
  repo.write({ "AGENTS.md": "Use spaces." });
  await send("Hello");
  expect(server.requests.map(({ system }) => system.match(/Use (tabs|spaces)/g))).toEqual([
    ["Use tabs"],
    ["Use spaces"],
  ]);
});

test("a slash command in a fork stores no conversation, and a prompt does", async () => {
  const { repo, send, stored } = await checkout();
  await send("Write a.txt two");
  expect((await send("/diff", "-c", "--fork")).stdout).toContain("+two");
  await send("/undo", "-c", "--fork");
  expect([repo.read("a.txt"), stored().length]).toEqual(["one\n", 1]);
  await send("Hello", "-c", "--fork");
  expect(stored()).toHaveLength(2);
});

test.each([
  ["a restart", []],
  ["--fork", ["-c", "--fork"]],
])("after %s, the agent can finish its own edit", async (_, flags) => {
  const { repo, send } = await checkout();
  await send("Write a.txt half");
  await send("Write a.txt whole", ...flags);
  expect((await send("/commit Finish")).exitCode).toBe(0);
  expect([repo.git("show", "HEAD:a.txt"), repo.status()]).toEqual(["whole\n", []]);
});

test("after /new it can too, while an agent in another terminal keeps to its own lines", async () => {
  const { repo, server, place, send } = await checkout();
  await send("Write a.txt half");
  const [left, right] = [openTerminal([], place), openTerminal([], place)];
  for (const terminal of [left, right]) {
    await terminal.enter("/help");
    await terminal.see("/undo");
  }
  await left.enter("/new");
  await left.enter("Write a.txt whole");
  await left.see("As you wish.");
  await right.enter("Write b.txt other");
  await waitFor("its turn", () => server.requests.length === 6);
  await left.enter("/commit Finish");
  await left.see("Committed");
  expect([repo.git("show", "HEAD:a.txt"), repo.status()]).toEqual(["whole\n", ["?? b.txt"]]);
});

test("a fork of an open conversation has its lines, and adds none to its turns", async () => {
  const { repo, place, send } = await checkout();
  const original = openTerminal([], place);
  await original.enter("Write a.txt half");
  await original.see("As you wish.");
  await send("Write b.txt other", "-c", "--fork");
  expect((await send("/diff", "-c")).stdout).toMatch(/\+half.*\+other/s);
  await original.enter("/undo");
  await original.see("Undid");
  expect(repo.status()).toEqual(["?? b.txt"]);
});
