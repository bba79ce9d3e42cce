import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call } from "./app.js";
import { QUESTION, talk } from "./terminal.js";

const UNTIL_GO = "until [ -e .git/go ]; do sleep 0.05; done";
const EDIT = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });

test("a command shows its tail while it runs, its last lines if it fails, and all of it with /output", async () => {
  const command = `printf 'line %s\\n' $(seq 30); cat .git/key; ${UNTIL_GO}; echo bro''ken >&2; exit 3`;
  const { repo, server, enter, see, raw } = await talk(
    [call("run_shell", { command }), { text: "Done." }],
    {},
    ["--yes"],
  );
  const key = server.env().AI_API_KEY;
  repo.write({ ".git/key": `key ${key}\n` });
  await enter("Go");
  await see("│ line 30");
  repo.write({ ".git/go": "" });
  for (const text of ["exit code 3", "/output shows all", "│ line 23", "│ broken"]) await see(text);
  expect(raw()).not.toContain("line 2\r");
  await enter("/output");
  for (const text of ["line 1\r\nline 2\r", "key [redacted]", "broken"]) await see(text);
  expect(raw()).not.toContain(key);
});

test("what is typed during a turn reaches the model before its next call, and a slash command waits", async () => {
  const calls = [
    { name: "run_shell", input: { command: UNTIL_GO } },
    { name: "git_commit", input: { message: "Too soon" } },
  ];
  const { repo, server, enter, see, type } = await talk([EDIT, { calls }, { text: "I wait." }], {}, [
    "--yes",
  ]);
  const head = repo.head();
  await enter("Go");
  await see("s run_shell until");
  type("/diff\r");
  await see("» /diff");
  type("wait, don'x\x7ft commit\r");
  await see("» wait, don't commit");
  repo.write({ ".git/go": "" });
  for (const text of ["git_commit Too soon → not run", "I wait.", "+two"]) await see(text);
  expect(repo.head()).toBe(head);
  expect(server.requests.map(({ prompt }) => prompt)).toEqual(["Go", "Go", "wait, don't commit"]);
});

test("a yes that is typed before a question does not answer it, and a line after the last call is the next prompt", async () => {
  let typed = 0;
  const { repo, server, enter, see, type } = await talk(async ({ prompt, step }) => {
    const number = server.requests.length;
    if (number === 1 || number === 3) await waitFor("the keys", () => typed >= number);
    return number < 3 && step === 0
      ? call("run_shell", { command: "touch ran" })
      : { text: `Got ${prompt}.` };
  });
  await enter("Go");
  await waitFor("the request", () => server.requests.length === 1);
  type("y\r");
  await see("» y");
  typed = 1;
  await see(QUESTION);
  type("n\r");
  await waitFor("the last request", () => server.requests.length === 3);
  type("More\r");
  await see("» More");
  typed = 3;
  await see("Got More.");
  expect(repo.exists("ran")).toBe(false);
});

test("a command typed at a question runs, and the question comes again", async () => {
  const script = [EDIT, call("run_shell", { command: "touch ran" }), { text: "Done." }];
  const { repo, server, enter, see, type } = await talk(script);
  await enter("Go");
  for (const [line, shown] of [
    ["/diff", "+two"],
    ["/new", "Answer first"],
    ["!echo $((6 * 7))", "42"],
    ["y", "Done."],
  ] as const) {
    await see(QUESTION);
    type(`${line}\r`);
    await see(shown);
  }
  expect(repo.exists("ran")).toBe(true);
  expect(server.requests[2]?.results[1]).toBe("[exit code 0]");
});

test("/exit at a question runs nothing and leaves", async () => {
  const { repo, enter, see, type, exitCode } = await talk([call("run_shell", { command: "touch ran" })]);
  await enter("Go");
  await see(QUESTION);
  type("/exit\r");
  expect(await exitCode).toBe(0);
  expect(repo.exists("ran")).toBe(false);
});

test("words in place of a yes also stop the calls that were planned after it", async () => {
  const calls = [
    { name: "run_shell", input: { command: "true" } },
    { name: "git_commit", input: { message: "Too soon" } },
  ];
  const { repo, enter, see, type } = await talk([EDIT, { calls }, { text: "I wait." }]);
  await enter("Go");
  await see(QUESTION);
  type("wait, don't commit\r");
  await see("I wait.");
  expect(repo.status()).toEqual([" M a.txt"]);
});
