import {
  type ModelReply,
  type ModelRequest,
  tmpWorkspace,
  WIRE_FORMATS,
  writeFiles,
} from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";

const wantsSummary = ({ tools }: ModelRequest) => tools.length === 0;
const sizeOf = ({ history }: ModelRequest) => JSON.stringify(history).length;
const texts = ({ history }: ModelRequest) =>
  history.map((item) => ("text" in item ? item.text : "")).join("\n");

/** A model that refuses a history over `limit` characters. */
function smallModel(
  limit: number,
  reply: (request: ModelRequest) => ModelReply,
  message = "prompt is too long",
) {
  return (request: ModelRequest): ModelReply => {
    if (sizeOf(request) > limit) return { status: 400, message };
    return wantsSummary(request) ? { text: "THE SUMMARY" } : reply(request);
  };
}

test.each(WIRE_FORMATS)(
  "near the limit, %s gets a summary and whole turns; the disk keeps all",
  async (format) => {
    const app = await startAgent(
      smallModel(1e6, ({ step, prompt }) =>
        step === 0
          ? { reasoning: "Hm.", ...call("list_files") }
          : { text: "x".repeat(2000), inputTokens: prompt === "Turn 5" ? 90_000 : 100 },
      ),
      { format, env: { AI_CONTEXT_LIMIT: "100000" } },
    );

    for (const turn of [1, 2, 3, 4, 5, 6])
      expect(await app.send(`Turn ${turn}`)).toMatchObject({ status: "done" });

    const summaries = app.server.requests.filter(wantsSummary);
    expect(summaries.map(({ prompt }) => prompt).join()).toMatch(/Turn 1.*Turn 4/s);
    expect(texts(app.lastRequest())).toMatch(/THE SUMMARY.*Turn 5.*Turn 6/s);
    expect(texts(app.lastRequest())).not.toContain("Turn 4");
    expect(app.lastRequest().history.filter(({ kind }) => kind === "reasoning")).toHaveLength(1);
    expect(await app.stored()).toHaveLength(6 * 4);
  },
);

test.each([
  "prompt is too long: 210000 tokens > 200000 maximum",
  "Your input exceeds the context window of this model.",
  "the request exceeds the available context size",
  "This model's maximum context length is 8192 tokens",
])("after the error %j it compacts and carries on", async (message) => {
  const app = await startAgent(smallModel(6000, () => ({ text: "x".repeat(2500) }), message));

  for (const turn of [1, 2, 3, 4]) expect(await app.send(`Turn ${turn}`)).toMatchObject({ status: "done" });

  expect(texts(app.lastRequest())).toMatch(/THE SUMMARY.*Turn 4/s);
});

test("one turn that outgrows the context goes on, with its prompt word for word", async () => {
  const workspace = tmpWorkspace();
  writeFiles(workspace, { "big.txt": "some words\n".repeat(200) });
  let reads = 0;
  const app = await startAgent(
    smallModel(9000, () => (reads++ < 8 ? call("read_file", { path: "big.txt" }) : { text: "Read." })),
    { workspace },
  );

  expect(await app.send("Read it eight times")).toMatchObject({ status: "done", text: "Read." });
  expect(app.lastRequest().prompt).toMatch(/THE SUMMARY.*Read it eight times/s);
});

test("a prompt that can never fit fails once, and not the next prompt too", async () => {
  const app = await startAgent(smallModel(6000, () => ({ text: "Fine." })));

  expect((await app.send("word ".repeat(5000))).error).toMatch(/too long.*shorter prompt/);
  expect(await app.send("Short")).toMatchObject({ status: "done" });
});

test("/compact holds after a restart", async () => {
  const script = smallModel(1e6, () => ({ text: "Noted." }));
  const first = await startAgent(script);
  expect((await first.command("/compact")).text).toMatch(/nothing to compact/);
  await first.send("The old prompt");
  expect(await first.command("/compact")).toMatchObject({ status: "ok", text: "Compacted." });
  await first.agent.close();

  const second = await startAgent(script, { workspace: first.agent.workspace, id: first.conversation.id });
  await second.send("The new prompt");

  expect(second.lastRequest().history).toEqual([
    { kind: "user", text: expect.stringMatching(/THE SUMMARY.*The new prompt/s) },
  ]);
});

test("a summary that fails changes nothing", async () => {
  const app = await startAgent([{ text: "Noted." }, { text: "" }, { text: "Yes." }]);
  await app.send("Remember this");

  expect(await app.command("/compact")).toMatchObject({ status: "error" });
  await app.send("Do you?");

  expect(texts(app.lastRequest())).toContain("Remember this");
});
