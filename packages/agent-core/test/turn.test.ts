import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, WIRE_FORMATS, waitFor, writeFiles } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";

describe.each(WIRE_FORMATS)("on the %s format", (format) => {
  test("a turn streams text, runs tools and counts tokens", async () => {
    const app = await startAgent(
      [
        { text: "Writing.", ...call("write_file", { path: "a.txt", content: "one\n" }), inputTokens: 100 },
        { text: "It is written, and this answer comes in pieces.", inputTokens: 150 },
      ],
      { format },
    );

    const turn = await app.send("Write a.txt");

    expect(turn).toMatchObject({ status: "done", changed: ["a.txt"], usage: { inputTokens: 250 } });
    expect(turn.text).toBe("It is written, and this answer comes in pieces.");
    expect(app.events.map(({ type }) => type)).toEqual(["text", "tool-start", "tool-end", "text", "text"]);
    expect(readFileSync(join(app.agent.workspace, "a.txt"), "utf8")).toBe("one\n");
    expect((await app.stored()).map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
    expect(app.lastRequest().apiKey).toBe(app.server.env().AI_API_KEY);
  });

  test("malformed arguments and unknown tools are error results", async () => {
    const calls = [
      { name: "read_file", input: '{"path": ' },
      { name: "read_file", input: { file: 1 } },
      { name: "read_file", input: "null" },
      { name: "fly", input: {} },
    ];
    const app = await startAgent([{ calls }, { text: "Sorry." }], { format });

    expect(await app.send("Go")).toMatchObject({ status: "done" });
    expect(app.lastRequest().results).toEqual([
      expect.stringContaining("not a valid JSON"),
      expect.stringContaining("invalid"),
      expect.stringContaining("invalid"),
      expect.stringContaining('no tool "fly"'),
    ]);
  });

  test("a blank answer does not spoil the next turn", async () => {
    const app = await startAgent([{ text: " \n" }, {}, { text: "Here." }], { format });

    await app.send("One");
    await app.send("Two");

    expect(await app.send("Three")).toMatchObject({ status: "done", text: "Here." });
  });
});

test("Anthropic is asked to cache, and OpenAI to store nothing", async () => {
  const anthropic = await startAgent([{ text: "Hi" }], { format: "anthropic" });
  const openai = await startAgent([{ text: "Hi" }], { format: "openai" });

  await anthropic.send("Hi");
  await openai.send("Hi");

  expect(anthropic.lastRequest().body.cache_control).toEqual({ type: "ephemeral" });
  expect(openai.lastRequest().body.store).toBe(false);
});

test("a call is on disk before it runs", async () => {
  const app = await startAgent([
    call("run_shell", { command: "grep -c 'needle.42' .state/sessions/*.jsonl # needle 42" }),
    {},
  ]);

  await app.send("Go");

  expect(app.lastRequest().results[0]).toMatch(/^1$/m);
});

test("opening a conversation writes nothing", async () => {
  const app = await startAgent([]);

  await app.agent.startScheduler();
  await app.command("/sessions");
  await app.agent.close();

  expect(readdirSync(app.agent.workspace)).toEqual([]);
});

test("a turn ends at its step limit, and can be continued", async () => {
  const app = await startAgent(
    ({ prompt }) => (prompt.endsWith("continue") ? { text: "Done." } : call("list_files")),
    {
      env: { AI_MAX_STEPS: "3" },
    },
  );

  expect(await app.send("Loop")).toMatchObject({
    status: "step-limit",
    error: expect.stringContaining("3 steps"),
  });
  expect(app.server.requests).toHaveLength(3);
  expect(await app.send("continue")).toMatchObject({ status: "done" });
});

test("stopping a turn ends the running call and starts no other", async () => {
  const calls = ["touch started; sleep 60", "touch second"].map((command) => ({
    name: "run_shell",
    input: { command },
  }));
  const app = await startAgent([{ calls }, { text: "Still here." }]);
  const stop = new AbortController();

  const turn = app.send("Go", { signal: stop.signal });
  await waitFor("the command", () => existsSync(join(app.agent.workspace, "started")));
  expect(await app.send("Too early")).toMatchObject({
    status: "failed",
    error: expect.stringContaining("is running"),
  });
  stop.abort();

  expect(await turn).toMatchObject({ status: "aborted" });
  expect(await app.send("Again")).toMatchObject({ status: "done" });
  expect(existsSync(join(app.agent.workspace, "second"))).toBe(false);
  expect(app.lastRequest().history).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining("not run") }),
  );
});

test("stopping an answer keeps what the person has read", async () => {
  const app = await startAgent([{ text: "The first half", fault: "stall" }, { text: "Yes." }]);
  const stop = new AbortController();

  expect(await app.send("Go", { signal: stop.signal, onEvent: () => stop.abort() })).toMatchObject({
    status: "aborted",
  });
  await app.send("Really?");

  expect(app.lastRequest().history[1]).toEqual({ kind: "assistant", text: "The first half" });
  expect(app.lastRequest().prompt.match(/ended early/g)).toHaveLength(1);
});

test("a request that was stopped before its answer is not taken up with the next, also after a restart", async () => {
  const first = await startAgent([{ fault: "stall" }]);
  const stop = new AbortController();
  const turn = first.send("Delete everything", { signal: stop.signal });
  await waitFor("the request", () => first.server.requests.length === 1);
  stop.abort();
  await turn;
  await first.agent.close();
  const second = await startAgent(() => ({ text: "Hello." }), {
    workspace: first.agent.workspace,
    id: first.conversation.id,
  });

  await second.send("Say hello");
  expect(second.lastRequest().prompt).toMatch(/^Delete everything\n.*Do not go on with it.*\nSay hello$/s);
  await second.send("Once more");
  expect(second.lastRequest().prompt).toBe("Once more");
});

test('"always" covers that kind of request in that conversation only', async () => {
  const app = await startAgent(({ step, prompt }) =>
    step < 2
      ? call("run_shell", { command: "true" })
      : step < 3
        ? call("write_file", { path: "a", content: prompt })
        : {},
  );
  const asked: string[] = [];
  const approve = async ({ kind }: { kind: string }) => {
    asked.push(kind);
    return { status: "approved", always: true } as const;
  };

  await app.send("One", { approve });
  await app.command("/new");
  await app.send("Two", { approve });

  expect(asked).toEqual(["shell", "edit", "shell", "edit"]);
});

test("a key that a tool finds reaches neither the model, the events nor the disk", async () => {
  const workspace = tmpWorkspace();
  const app = await startAgent([call("read_file", { path: "notes" }), {}], { workspace });
  const key = app.server.env().AI_API_KEY;
  writeFiles(workspace, { notes: `key: ${key}\n` });

  await app.send("Read the notes");

  expect(app.lastRequest().results[0]).toContain("key: [redacted]");
  expect(JSON.stringify([app.events, await app.stored()])).not.toContain(key);
});

test("two conversations in a plain folder write one at a time, and one that waits can be stopped", async () => {
  const app = await startAgent(({ step, prompt }) =>
    step === 0 ? call("run_shell", { command: prompt }) : {},
  );
  const has = (name: string) => existsSync(join(app.agent.workspace, name));
  const stop = new AbortController();
  let approved = false;
  const approve = async () => {
    approved = true;
    return { status: "approved" } as const;
  };

  const first = app.send("touch started; timeout 60 sh -c 'until [ -e go ]; do sleep 0.05; done'");
  await waitFor("the first command", () => has("started"));
  const second = (await app.agent.open()).send("touch second", { approve, signal: stop.signal });
  await waitFor("the second command's approval", () => approved);
  stop.abort();

  expect(await second).toMatchObject({ status: "aborted" });
  writeFiles(app.agent.workspace, { go: "" });
  expect(await first).toMatchObject({ status: "done" });
  expect(has("second")).toBe(false);
});

test("a turn is recorded with its prompt, keys hidden, and with the app and model", async () => {
  const repo = tmpRepo({ "a.txt": "" });
  const app = await startAgent([call("write_file", { path: "b.txt", content: "b" }), {}], {
    workspace: repo.dir,
  });
  await app.send(`Write b with ${app.server.env().AI_API_KEY}`);
  expect(await app.conversation.guard.history()).toMatchObject([
    { label: "Write b with [redacted]", assistant: "minimal-agent:test-model" },
  ]);
});
