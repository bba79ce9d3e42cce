import { utimesSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { agent, dirtyRepo, LINES } from "./agent.js";

const patch = (body: string) => ({
  command: `*** Begin Patch\n*** Update File: a.txt\n${body}\n*** End Patch`,
});
const COPILOT_EDIT = { path: "a.txt", old_str: "six", new_str: "AGENT" };

test.each([
  ["codex", "PermissionRequest", "apply_patch", patch("@@ five\n-six\n+AGENT"), "\n"],
  [
    "codex",
    "PermissionRequest",
    "apply_patch",
    patch("@@\n five\n-six\n+AGENT\n seven\n*** End of File"),
    "\r\n",
  ],
  ["copilot", "Notification", "Edit", COPILOT_EDIT, "\n"],
  [
    "copilot",
    "Notification",
    "Edit",
    { ...COPILOT_EDIT, old_str: "five\nsix", new_str: "five\nAGENT" },
    "\r\n",
  ],
] as const)(
  "%s, %s, %s %j with %j: a save in the edited file is the person's",
  async (host, asks, tool, input, end) => {
    const repo = dirtyRepo();
    const write = (text: string) => repo.write({ "a.txt": text.replaceAll("\n", end) });
    write(LINES);
    repo.git("commit", "--allow-empty", "-qm", "Line ends", "a.txt");
    const { call, send, lines, record } = agent(host, repo.dir);

    await call(tool, input, async () => {
      await send(asks);
      write(LINES.replace("two", "PERSON").replace("six", "AGENT"));
    });

    expect(await lines()).toEqual(["-six", "+AGENT"]);
    expect(await (await record(repo.dir)).undo()).toMatchObject({ status: "done" });
    expect(repo.read("a.txt")).toBe(LINES.replace("two", "PERSON").replaceAll("\n", end));
  },
);

test.each([
  ["an edit whose result stands twice", "apply_patch", patch("@@\n-six\n+one")],
  ["a command", "Bash", { command: "sed -i s/six/one/ a.txt" }],
])("%s cannot be told from a save during the prompt, so the person is asked", async (_, tool, input) => {
  const repo = dirtyRepo();
  const { call, send, record } = agent("codex", repo.dir);

  await call(tool, input, async () => {
    await send("PermissionRequest");
    repo.write({ "a.txt": LINES.replace("three", "PERSON").replace("six", "one") });
  });
  await call("Bash", { command: "touch b" }, () => repo.write({ b: "" }));

  expect((await (await record(repo.dir)).changes()).presumed).toMatchObject([{ path: "a.txt" }]);
});

test("what was saved before a command really started is the person's", async () => {
  const repo = dirtyRepo();
  const { call, lines } = agent("claude", repo.dir);

  await call("Bash", { command: "./generate" }, async () => {
    repo.write({ "saved.txt": "PERSON\n" });
    // The person takes this long to allow the command.
    await delay(700);
    const start = Date.now();
    repo.write({ "made.txt": "AGENT\n", "unpacked.txt": "OLD\n" });
    utimesSync(repo.path("unpacked.txt"), 0, 0);
    return { duration_ms: Date.now() - start };
  });

  expect(await lines()).toEqual(["+AGENT", "+OLD"]);
});

test("a host's text of a file that is not UTF-8 is not taken for what the file held", async () => {
  const repo = dirtyRepo();
  const latin1 = (text: string) => Buffer.from(text, "latin1");
  repo.commit("Latin-1", { "a.txt": latin1(`café\n${LINES}`) });
  const { call, record } = agent("claude", repo.dir);

  await call("Edit", { file_path: "a.txt" }, () => {
    repo.write({ "a.txt": `caf\ufffd\n${LINES}more\n` });
    return { tool_response: { originalFile: `caf\ufffd\n${LINES}` } };
  });
  await (await record(repo.dir)).undo();

  expect(repo.status()).toEqual([]);
});

test("an edit stays the agent's however late its host reports it", async () => {
  const repo = dirtyRepo();
  const { call, lines } = agent("claude", repo.dir);

  await call("Write", { file_path: "new.txt" }, async () => {
    repo.write({ "new.txt": "AGENT\n" });
    await delay(700);
    return { duration_ms: 0 };
  });

  expect(await lines()).toEqual(["+AGENT"]);
});
