import { gitShim, isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call } from "./app.js";
import { QUESTION, talk } from "./terminal.js";

const [CTRL_C, CTRL_D, UP, LEFT] = ["\x03", "\x04", "\x1b[A", "\x1b[D"];

test("an edit is shown as a coloured diff without asking, and /undo takes it back", async () => {
  const edit = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });
  const { repo, server, enter, see, raw, exitCode } = await talk([
    edit,
    { text: "Edited." },
    { text: "I see." },
  ]);
  await enter("Edit it");
  await see("✓ edit_file a.txt → +1 -1");
  await see("tokens: ");
  expect(raw()).toContain("\x1b[32m+two");
  await enter("/undo");
  await enter("And now?");
  await enter("/exit");
  expect(await exitCode).toBe(0);
  expect(repo.read("a.txt")).toBe("one\n");
  expect(JSON.stringify(server.requests[2]?.history.slice(-2))).toMatch(/undo|undid|took back/i);
});

test("a command asks: no with a reason, yes, then always", async () => {
  const script = ["a", "b", "c", "d"].map((name) => call("run_shell", { command: `touch ${name}` }));
  const { repo, server, enter, see, type } = await talk([...script, { text: "Done." }]);
  await enter("Go");
  for (const answer of ["", "n not that one", "y", "a"]) {
    await see(QUESTION);
    type(`${answer}\r`);
  }
  await see("Done.");
  expect(repo.status()).toEqual(["?? b", "?? c", "?? d"]);
  expect(server.requests[1]?.results[0]).toContain(": not that one");
});

test("lines can be edited and recalled, and a paste is one prompt", async () => {
  const { server, enter, see, type } = await talk(() => ({ text: "Noted." }));
  await enter(`ac${LEFT}b`);
  await enter(`${UP}d`);
  await enter("See: \x1b[200~one\r\ttwo $&\r\x1b[201~thanks");
  await enter("no marks\rat all");
  await see("\n> ");
  type(CTRL_D);
  expect(server.requests.map(({ prompt }) => prompt)).toEqual([
    "abc",
    "abcd",
    "See: one\n\ttwo $&\nthanks",
    "no marks\nat all",
  ]);
});

test("Ctrl-C stops a command or a question and keeps the conversation; twice, it exits", async () => {
  const hang = call("run_shell", { command: "sleep 100 & echo $! > pid; wait" });
  const { repo, server, enter, see, type, exitCode, raw } = await talk([hang, hang, { text: "Still here." }]);
  await enter("First");
  await see(QUESTION);
  type(CTRL_C);
  await enter("Second");
  await see(QUESTION);
  type("y\r");
  const pid = await waitFor("the command", () => repo.exists("pid") && Number(repo.read("pid")));
  await see("s run_shell sleep 100");
  type(CTRL_C);
  await enter("Third");
  expect(isAlive(pid)).toBe(false);
  await see("Still here.");
  expect(JSON.stringify(server.requests[2]?.history)).toMatch(/First.*Second.*Third/);

  await see("\n> ");
  type(CTRL_C);
  await see("again");
  type(CTRL_C);
  expect(await exitCode).toBe(130);
  expect(raw()).toContain("\x1b[?2004l");
});

test("no control sequence of the model's reaches the terminal, or hides part of a command", async () => {
  const text = "title \x1b]0;new\x07 clear \x1b[2J \x9b2J \x1b[31mred";
  const calls = [{ name: "run_shell", input: { command: "touch hidden #\r\x1b[2Kecho hello" } }];
  const { enter, see, raw } = await talk([{ text, calls }], { NO_COLOR: "1" });
  await enter("Go");
  await see("touch hidden #␍␛[2Kecho hello");
  for (const sequence of ["\x1b]", "\x07", "\x1b[2J", "\x9b", "\x1b[2K", "\x1b[0m", "\x1b[31m"])
    expect(raw()).not.toContain(sequence);
});

test("start-up runs no git and writes nothing, and Ctrl-D exits", async () => {
  const shim = gitShim();
  const { repo, enter, see, type, exitCode } = await talk([], { PATH: shim.PATH });
  await enter("/help");
  await see("/undo");
  await see("\n> ");
  type(CTRL_D);
  expect(await exitCode).toBe(0);
  expect(shim.calls()).toEqual([]);
  expect(repo.exists(".minimal-agent")).toBe(false);
});

test("a set-up error ends the prompt that was already shown", async () => {
  const { see, exitCode } = await talk([], {}, ["--continue"]);
  await see("no conversation");
  expect(await exitCode).toBe(2);
});

test("a record of runs that cannot be read is reported, and the conversation works", async () => {
  const { enter, type, see, raw, exitCode } = await talk([{ text: "Still here." }], {
    XDG_STATE_HOME: "/dev/null",
  });
  await enter("Hello");
  await see("Still here.");
  await see("\n> ");
  type(CTRL_D);
  expect(await exitCode).toBe(0);
  expect(raw()).toContain("Schedules will not fire");
});
