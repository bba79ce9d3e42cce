import { type Maker, type ModelReply, type ModelRequest, startModelServer } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { connectModel } from "../../src/model/model.js";
import { chooseModel, loadSettings } from "../../src/settings/index.js";
import { call, startAgent } from "../start-agent.js";

type App = Awaited<ReturnType<typeof startAgent>>;

/** Thinks and makes two calls in each turn. In the turn "Full", it reports a context that is nearly full. */
function worker({ tools, step, prompt }: ModelRequest): ModelReply {
  if (tools.length === 0) return { text: "THE SUMMARY" };
  const inputTokens = prompt.endsWith("Full") && step === 0 ? 60_000 : 100;
  if (step === 0) return { reasoning: "Let me look.", ...call("list_files"), inputTokens };
  if (step === 1) return { reasoning: "Once more.", ...call("list_files"), inputTokens };
  return { reasoning: "So.", text: "x".repeat(3000), inputTokens };
}

/** Tool calls, a Ctrl-C during one, and a compaction in the middle of a turn. */
async function workADay(app: App): Promise<void> {
  const done = { status: "done" };
  expect(await app.send("First")).toMatchObject(done);
  const stop = new AbortController();
  const onEvent = ({ type }: { type: string }) => type === "tool-start" && stop.abort();
  expect(await app.send("Stopped", { signal: stop.signal, onEvent })).toMatchObject({ status: "aborted" });
  for (const prompt of ["Third", "Full", "Last"]) expect(await app.send(prompt)).toMatchObject(done);
  expect(JSON.stringify(app.lastRequest().history)).toMatch(/THE SUMMARY.*Full.*Last/s);
}

const sent = (request: ModelRequest | undefined) => JSON.stringify(request?.body);
const env = (AI_MODEL: string) => ({ AI_MODEL, AI_CONTEXT_LIMIT: "64000" });

describe("a day's work", () => {
  test.each<[Maker, string]>([
    ["gemini", "gemini-3-pro"],
    ["deepseek", "deepseek-v4-pro"],
    ["groq", "compatible/openai/gpt-oss-120b"],
    ["cerebras", "zai-glm-4.7"],
    ["openrouter", "google/gemini-3-pro"],
    ["kimi", "kimi-k2"],
    ["ollama", "qwen3"],
  ])("breaks no rule of %s", async (maker, model) => {
    const app = await startAgent(worker, { maker, env: env(model) });
    await workADay(app);
    expect(app.server.violations).toEqual([]);
    expect(sent(app.lastRequest())).not.toContain("skip_thought");
  });

  test("breaks no rule of Gemini's own format", async () => {
    const app = await startAgent(worker, { format: "google", env: { AI_CONTEXT_LIMIT: "64000" } });
    await workADay(app);
    expect([app.server.violations, app.lastRequest().apiKey]).toEqual([[], "sk-loopback-0123456789"]);
    expect(sent(app.lastRequest())).not.toContain("skip_thought");
  });

  test.each<[Maker, string]>([
    ["deepseek", "deepseek/deepseek-v4-pro"],
    ["groq", "groq/qwen3"],
    ["mistral", "mistral/magistral"],
  ])("breaks no rule of %s through its own provider", async (maker, name) => {
    const server = await startModelServer(worker, { maker });
    const choice = chooseModel(await loadSettings({ env: { ...env(name), AI_API_KEY: "k" } }));
    const app = await startAgent([], {
      model: connectModel({ ...choice, baseUrl: server.env().AI_BASE_URL }),
    });
    await workADay({ ...app, lastRequest: () => server.requests[server.requests.length - 1] });
    expect(server.violations).toEqual([]);
  });

  test.each<[Maker, number]>([
    ["deepseek", 1],
    ["mistral", 2],
  ])("on %s under another name costs one refusal for each rule", async (maker, rules) => {
    const app = await startAgent(worker, { maker, env: env("the-team-model") });
    await workADay(app);
    expect(app.server.violations).toHaveLength(rules);
  });
});

test("DeepSeek gets its own reasoning back after a compaction", async () => {
  const app = await startAgent(worker, { maker: "deepseek", env: env("the-team-model") });
  await workADay(app);
  const thoughts = app
    .lastRequest()
    .history.flatMap((item) => (item.kind === "reasoning" ? [item.text] : []));
  expect(thoughts).toEqual(["Let me look.", "Once more.", "So.", "Let me look.", "Once more."]);
});

test.each<Maker>(["gemini", "deepseek", "groq", "cerebras", "mistral"])(
  "%s takes over a conversation that was not stored with its marks",
  async (maker) => {
    const first = await startAgent([
      { reasoning: "Hm.", ...call("list_files") },
      call("list_files"),
      { text: "Ok." },
    ]);
    await first.send("First");
    await first.agent.close();

    const { workspace } = first.agent;
    const second = await startAgent([{ text: "Back." }], { maker, workspace, id: first.conversation.id });

    expect(await second.send("Again")).toMatchObject({ status: "done", text: "Back." });
    expect(second.server.violations).not.toEqual([]);
  },
);

describe("Claude behind a gateway", () => {
  const claude = env("compatible/anthropic/claude-opus");
  const script = [{ reasoning: "Hm.", ...call("list_files") }, { text: "Ok." }];

  test("gets a mark for the cache on the last message alone", async () => {
    const app = await startAgent(script, { maker: "openrouter", env: claude });
    await app.send("Go");
    const [first, second] = app.server.requests.map(({ body }) => body.messages as object[]);
    const mark = { cache_control: { type: "ephemeral" } };
    expect(first?.at(-1)).toEqual({ role: "user", content: [{ type: "text", text: "Go", ...mark }] });
    expect(second?.filter((message) => JSON.stringify(message).includes("cache_control"))).toMatchObject([
      { role: "tool", ...mark },
    ]);
  });

  test("gets none if the gateway refuses it", async () => {
    const refusal = { status: 400, message: "Unknown field: cache_control" };
    const app = await startAgent(
      (request) => (sent(request).includes("cache_control") ? refusal : { text: "Ok." }),
      {
        env: claude,
      },
    );
    expect(await app.send("Go")).toMatchObject({ status: "done" });
  });
});

test.each(["anthropic", "openai", "google", "compatible"] as const)(
  "%s gets well-formed text and the output limit",
  async (format) => {
    const app = await startAgent([call("read_file", { path: "caf\udce9.txt" }), { text: "Ok." }], {
      format,
      env: { AI_MAX_OUTPUT_TOKENS: "3k" },
    });
    expect(await app.send("Half \ud83d, whole 😀")).toMatchObject({ status: "done" });
    expect(app.lastRequest().prompt).toBe("Half \uFFFD, whole 😀");
    expect(sent(app.lastRequest())).toMatch(/"max_?(output_?)?tokens":3000/i);
  },
);

test("a conversation that was stored with half a surrogate pair goes on", async () => {
  const app = await startAgent([{ text: "Ok." }]);
  const ids = { toolCallId: "a", toolName: "git_commit" };
  const lease = await app.store.open("old");
  await lease.append([
    { role: "user", content: "Commit" },
    { role: "assistant", content: [{ type: "tool-call", ...ids, input: { "\udce9": "\udce9" } }] },
    {
      role: "tool",
      content: [{ type: "tool-result", ...ids, output: { type: "text", value: "caf\udce9" } }],
    },
  ]);
  await lease.close();
  app.conversation = await app.agent.open({ id: "old" });

  expect(await app.send("Go on")).toMatchObject({ status: "done" });
  expect(app.lastRequest().history).toContainEqual({ kind: "result", id: "a", text: "caf\uFFFD" });
});
