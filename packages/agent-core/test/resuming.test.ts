import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, tmpWorkspace, WIRE_FORMATS, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";

const reasoningIn = ({ history }: ModelRequest) => history.filter(({ kind }) => kind === "reasoning");

test.each(WIRE_FORMATS)("a version 1 session that a crash cut short resumes on %s", async (format) => {
  const workspace = tmpWorkspace();
  cpSync(new URL("fixtures/state-v1", import.meta.url), join(workspace, ".state"), { recursive: true });
  const app = await startAgent([{ text: "Back." }], { workspace, format, id: "crashed" });

  expect(await app.send("Go on")).toMatchObject({ status: "done" });

  const { history, system } = app.lastRequest();
  expect(history.flatMap((item) => (item.kind === "result" ? [item.text] : []))).toEqual([
    "first is done",
    expect.stringContaining("interrupted, effects unknown"),
    expect.stringContaining("interrupted, effects unknown"),
  ]);
  expect(system).toBe("The stored system prompt.");
  expect(app.lastRequest().prompt).toContain(`Your workspace is now ${workspace}`);
  expect(existsSync(join(workspace, "second"))).toBe(false);
  expect((await app.stored()).filter(({ role }) => role === "tool")).toHaveLength(3);
});

test("AGENTS.md is read once, so the system prompt stays stable", async () => {
  const workspace = tmpWorkspace();
  writeFiles(workspace, { "AGENTS.md": Buffer.from("\ufeffUse tabs.", "utf16le") });
  const app = await startAgent(() => ({ text: "Yes." }), { workspace });
  await app.send("One");
  const { id } = app.conversation;

  writeFiles(workspace, { "AGENTS.md": "Use spaces." });
  await app.command("/new");
  await app.send("Two");
  await app.command(`/resume ${id.slice(0, 6)}`);
  await app.send("Three");

  const [one, two, three] = app.server.requests.map(({ system }) => system);
  expect(one).toContain("Use tabs.");
  expect(two).toContain("Use spaces.");
  expect(three).toBe(one);
  expect((await app.command("/sessions")).text).toMatch(/One {2}\(this one\)\n.*Two$/);
});

test.each(["anthropic", "openai"] as const)(
  "%s gets its reasoning back after a restart, also empty",
  async (format) => {
    const first = await startAgent(
      [
        { reasoning: "", ...call("list_files") },
        { reasoning: "So.", text: "Done." },
      ],
      { format },
    );
    await first.send("One");
    await first.agent.close();

    const second = await startAgent([{}], {
      format,
      workspace: first.agent.workspace,
      id: first.conversation.id,
    });
    await second.send("Two");

    expect(reasoningIn(second.lastRequest())).toHaveLength(2);
    expect(JSON.stringify(second.lastRequest().body)).toMatch(
      /"signature":"signed"|"encrypted_content":"sealed"/,
    );
  },
);

test("a switch of provider drops reasoning, mends call ids, and lasts", async () => {
  const oddCall = { reasoning: "Hm.", calls: [{ name: "list_files", input: {}, id: "functions.list:0" }] };
  const app = await startAgent(({ step, format }) =>
    format === "compatible" && step < 2 ? oddCall : { text: "Done." },
  );
  await app.send("One");
  const { id } = app.conversation;

  expect((await app.command("/model anthropic/other")).text).toContain("now anthropic/other");
  await app.command("/new");
  await app.command(`/resume ${id}`);

  expect(await app.send("Two")).toMatchObject({ status: "done" });
  expect(app.lastRequest()).toMatchObject({ format: "anthropic", body: { model: "other" } });
  expect(reasoningIn(app.lastRequest())).toEqual([]);
});

test("reasoning that the provider calls stale is dropped, and the turn goes on", async () => {
  const app = await startAgent(
    (request) =>
      reasoningIn(request).length > 0
        ? { status: 400, message: "The block is bound to a different conversation." }
        : { reasoning: "Hm.", text: "Done." },
    { format: "anthropic" },
  );
  await app.send("One");

  expect(await app.send("Two")).toMatchObject({ status: "done" });
});

test("a session that is open elsewhere can be forked", async () => {
  const first = await startAgent([{ text: "Noted." }]);
  await first.send("The original");
  const second = await startAgent([{}], { workspace: first.agent.workspace });
  const { id } = first.conversation;

  expect(await second.command(`/resume ${id}`)).toMatchObject({
    status: "error",
    text: expect.stringContaining(`--fork ${id}`),
  });
  await second.command(`/resume --fork ${id}`);
  await second.send("The copy");

  expect(await second.stored()).toHaveLength(3);
  expect(await first.stored()).toHaveLength(2);
});

test("a session of a newer release is refused and left as it is", async () => {
  const app = await startAgent([]);
  const newer = { messages: [], meta: { version: 2 } };
  await app.store.save("newer", newer);

  await expect(app.agent.open({ id: "newer" })).rejects.toThrow(/newer release/);
  expect(await app.store.load("newer")).toEqual(newer);
});
