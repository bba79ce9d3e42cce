import { readdirSync } from "node:fs";
import { gitShim, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson, sendEvent } from "./handrail.js";
import { HOSTS, payloads } from "./hosts.js";

test.each([
  ["claude", "the same turn", "another-call"],
  ["claude", "the next turn", "another-call"],
  ["gemini", "the same turn", "denied"],
] as const)("%s: edits after a call that never ended stay the person's in %s", async (host, when, retry) => {
  const repo = dirtyRepo();
  const { shell, prompt } = payloads(host, repo.dir);
  await sendEvent(host, shell("./generate", "denied").before);
  repo.write({ "later.txt": "the person's\n" });
  if (when === "the next turn") await sendEvent(host, prompt);

  await sendEvent(host, shell("./generate", retry).before);
  repo.write({ "made.txt": "the agent's\n" });
  await sendEvent(host, shell("./generate", retry).after);

  expect(await handrailJson(repo.dir, "commit", "-m", "Make")).toMatchObject({ paths: ["made.txt"] });
  await handrail(repo.dir, ["undo"]);
  expect(repo.read("later.txt")).toBe("the person's\n");
});

test("an earlier session's call that never ended does not make undo pick that session", async () => {
  const repo = dirtyRepo();
  for (const session of ["earlier", "latest"]) {
    const { shell } = payloads("claude", repo.dir, session);
    await sendEvent("claude", shell("./generate").before);
    repo.write({ [session]: "" });
    await sendEvent("claude", shell("./generate").after);
    if (session === "earlier") await sendEvent("claude", shell("./generate", "cancelled").before);
  }
  repo.write({ mine: "" });

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ id: "latest", paths: ["latest"] });
  expect(await handrailJson(repo.dir, "undo")).toMatchObject({ id: "latest", paths: ["latest"] });
  expect([repo.exists("earlier"), repo.exists("mine")]).toEqual([true, true]);
});

test("a failed command's edits are the agent's too", async () => {
  const repo = dirtyRepo();
  const { before, after } = payloads("claude", repo.dir).shell("touch a; false");

  await sendEvent("claude", before);
  repo.write({ a: "" });
  await sendEvent("claude", { ...after, hook_event_name: "PostToolUseFailure", error: "Exit code 1" });

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["a"] });
});

test("a command that ends in a nested repository still ends its step", async () => {
  const repo = dirtyRepo();
  repo.git("init", "-q", "nested");
  const { before, after } = payloads("claude", repo.dir).shell("touch a; cd nested");

  await sendEvent("claude", before);
  repo.write({ a: "" });
  const input = JSON.stringify({ ...after, cwd: repo.path("nested") });
  await handrail(repo.dir, ["hook", "claude"], { input, env: { CLAUDE_PROJECT_DIR: repo.dir } });

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["a"], unclaimed: [] });
});

test.each([
  ["a file tool", "a nested repository"],
  ["a file tool", "no repository"],
  ["a command", "no repository"],
])("%s that edits the project from a folder in %s is recorded", async (tool, place) => {
  const repo = dirtyRepo();
  repo.git("init", "-q", "nested");
  const { edit, shell } = payloads(
    "claude",
    place === "no repository" ? tmpWorkspace() : repo.path("nested"),
  );
  const { before, after } = tool === "a command" ? shell("./generate") : edit(repo.path("a"));
  const send = (event: object) =>
    handrail(repo.dir, ["hook", "claude"], {
      input: JSON.stringify(event),
      env: { CLAUDE_PROJECT_DIR: repo.dir },
    });

  await send(before);
  repo.write({ a: "" });
  await send(after);

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["a"], unclaimed: [] });
});

test("overlapping calls of one session wait for nothing, and are both the agent's", async () => {
  const repo = dirtyRepo();
  const calls = ["a", "b"].map((name) => payloads("claude", repo.dir).shell(`touch ${name}`, name));

  await Promise.all(calls.map(({ before }) => sendEvent("claude", before)));
  repo.write({ a: "", b: "" });
  await Promise.all(calls.map(({ after }) => sendEvent("claude", after)));

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["a", "b"], unclaimed: [] });
});

test("what changes while two sessions overlap is committed only by name", async () => {
  const repo = dirtyRepo();
  const calls = ["one", "two"].map((session) => payloads("claude", repo.dir, session).shell("./generate"));

  for (const { before } of calls) await sendEvent("claude", before);
  repo.write({ whose: "" });
  for (const { after } of calls) await sendEvent("claude", after);

  expect(await handrailJson(repo.dir, "commit", "-m", "x")).toMatchObject({
    status: "nothing",
    unclaimed: ["whose"],
  });
  expect(await handrailJson(repo.dir, "commit", "-m", "x", "--include", "whose")).toMatchObject({
    paths: ["whose"],
  });
});

test("a hook that fires twice records once", async () => {
  const repo = dirtyRepo();
  const { before, after } = payloads("cursor", repo.dir).shell("touch a");

  await Promise.all([sendEvent("cursor", before), sendEvent("claude", before)]);
  repo.write({ a: "" });
  await sendEvent("cursor", after);
  repo.write({ mine: "" });
  expect(await sendEvent("claude", after)).toMatchObject({ exitCode: 0 });

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["a"], unclaimed: [] });
});

test.each(HOSTS)("%s: unknown events, tools and files, and a plain folder, pass quietly", async (host) => {
  const [repo, plain] = [dirtyRepo(), tmpWorkspace()];
  const { edit } = payloads(host, repo.dir);
  const events = [
    { ...edit("a").before, hook_event_name: "constructor", novel: [1] },
    { ...edit("a").before, tool_name: "toString", tool_input: null },
    edit(`${plain}/plan.md`).before,
    payloads(host, plain).shell("ls").before,
  ];

  for (const event of events) {
    const result = await sendEvent(host, event);
    expect(result).toMatchObject({ exitCode: 0, stderr: "", stdout: expect.not.stringContaining("deny") });
  }
  expect([repo.exists(".git/handrail"), readdirSync(plain)]).toEqual([false, []]);
});

test.each(["utf8", "utf16le"] as const)(
  "a payload in %s with a byte order mark is read",
  async (encoding) => {
    const { dir } = dirtyRepo();
    const input = Buffer.from(
      `\ufeff${JSON.stringify(payloads("gemini", dir).shell("git stash").before)}\r\n`,
      encoding,
    );

    expect((await handrail(dir, ["hook", "gemini", "--protect", dir], { input })).stdout).toContain('"deny"');
  },
);

test.each([
  ["claude", "{", ""],
  ["gemini", "", "{}\n"],
  ["cursor", "[]", '{"permission":"allow"}\n'],
])("%s: the input %j is reported and blocks nothing", async (host, input, stdout) => {
  expect(await handrail(tmpWorkspace(), ["hook", host], { input })).toMatchObject({
    exitCode: 1,
    stdout,
    stderr: expect.stringContaining("JSON"),
  });
});

test("a failing git is reported and blocks nothing", async () => {
  const { dir } = dirtyRepo();
  const input = JSON.stringify(payloads("gemini", dir).shell("./generate").before);
  const env = { PATH: gitShim("echo 'disk on fire' >&2; exit 128").PATH };

  expect(await handrail(dir, ["hook", "gemini"], { input, env })).toMatchObject({
    exitCode: 1,
    stdout: "{}\n",
    stderr: expect.stringContaining("disk on fire"),
  });
});

test("a mistyped hook command is reported without the exit code that blocks", async () => {
  const { prompt } = payloads("claude", tmpWorkspace());

  expect(await sendEvent("claude", prompt, "--protcet", ".")).toMatchObject({ exitCode: 1 });
  expect(await sendEvent("clod", prompt)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("clod"),
  });
});
