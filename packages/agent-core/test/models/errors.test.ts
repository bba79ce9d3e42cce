import type { Maker, ModelReply, WireFormat } from "@handrail/testkit";
import { APICallError } from "ai";
import { expect, test } from "vitest";
import { explainFailure } from "../../src/model/failure.js";
import { scriptedModel } from "../../src/model/scripted.js";
import { fetchUnlessSilent } from "../../src/model/silence.js";
import { call, startAgent } from "../start-agent.js";

function refusal(statusCode: number, body: unknown) {
  const responseBody = typeof body === "string" ? body : JSON.stringify(body);
  const error = new APICallError({
    message: "Bad Request",
    url: "",
    requestBodyValues: {},
    statusCode,
    responseBody,
  });
  return explainFailure(error, scriptedModel({}));
}

test.each<Maker>(["gemini", "cerebras", "mistral", "openrouter", "ollama"])(
  "the person reads the words in %s's error",
  async (maker) => {
    const app = await startAgent([{ status: 400, message: "The moon is wrong." }], { maker });
    expect((await app.send("Go")).error).toMatch(/\(400: (Provider returned error: )?The moon is wrong\.\)/);
  },
);

test.each([
  [{ detail: [{ loc: ["body", "tools"], msg: "Field required" }] }, "(400: body.tools: Field required)"],
  [{ error: "Bad Request", message: "No tools here" }, "(400: Bad Request: No tools here)"],
  [{ reason: "odd" }, '(400: {"reason":"odd"})'],
  ["<html><head><title>Blocked by policy</title>", "(400: Blocked by policy)"],
  ["{broken", "(400: {broken)"],
  ["", "(400: Bad Request)"],
  [[{ error: { message: "API key not valid." } }], "Check AI_API_KEY."],
  [{ error: "max_tokens is too large" }, "Check AI_MAX_OUTPUT_TOKENS."],
])("the body %j is told as %s", (body, words) => {
  expect(refusal(400, body).message).toContain(words);
});

test.each(
  [
    [
      {
        error: {
          message: "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
        },
      },
    ],
    { error: "The number of tokens to keep from the initial prompt is greater than the context length" },
    { error: "However, the model is loaded with context length of only 4096 tokens, which is not enough." },
    { error: "This model's maximum prompt length is 131072 but the request contains 537812 tokens." },
    { error: { message: "Please reduce the length of the messages or completion." } },
    { error: { message: "Invalid request: Your request exceeded model token limit: 262144" } },
    { message: "Prompt contains 40000 tokens, too large for model with 32768 maximum context length" },
    { error: { message: "Too long.", code: "context_length_exceeded" } },
    {
      error: {
        message: "Provider returned error",
        metadata: { raw: '{"error":{"message":"prompt is too long"}}' },
      },
    },
  ].map((body) => ({ body })),
)("$body is an overflow, unless it is a rate limit", ({ body }) => {
  expect(refusal(400, body).kind).toBe("overflow");
  expect(refusal(429, body).kind).not.toBe("overflow");
});

test.each<[ModelReply, RegExp, WireFormat?]>([
  [{ finishReason: "error" }, /broke off.*ended with error/],
  [{ finishReason: "abort" }, /broke off.*ended with abort/],
  [{ finishReason: "function_call_filter: MALFORMED_FUNCTION_CALL" }, /MALFORMED_FUNCTION_CALL/],
  [{ finishReason: "MALFORMED_FUNCTION_CALL" }, /MALFORMED_FUNCTION_CALL/, "google"],
  [{ lastEvent: { error: "The runner died" } }, /broke off its answer \(The runner died\)/],
  [{ lastEvent: { choices: [{ finish_reason: "error", error: { message: "Gone" } }] } }, /\(Gone\)/],
])("an answer that ends with %j fails, and its call does not run", async (end, words, format) => {
  const app = await startAgent([{ text: "Half", ...call("list_files"), ...end }], { format });

  expect(await app.send("Go")).toMatchObject({ status: "failed", error: expect.stringMatching(words) });
  expect(app.events.map(({ type }) => type)).not.toContain("tool-start");
});

test.each([
  ["model_length", "failed"],
  ["sensitive", "failed"],
  ["eos_token", "done"],
])("an answer that ends with %s is %s, and is kept", async (finishReason, status) => {
  const app = await startAgent([{ text: "Words", finishReason }]);

  expect(await app.send("Go")).toMatchObject({ status, text: "Words" });
  expect(await app.stored()).toHaveLength(2);
});

const OVERLOADED = {
  lastEvent: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
};

test.concurrent.for<[WireFormat, ModelReply]>([
  ["anthropic", OVERLOADED],
  ["compatible", { finishReason: "insufficient_system_resource" }],
  ["compatible", { lastEvent: { error: { code: 502, message: "Provider disconnected" } } }],
  ["google", { lastEvent: { error: { code: 503, message: "High demand", status: "UNAVAILABLE" } } }],
  [
    "openai",
    {
      lastEvent: {
        type: "error",
        sequence_number: 9,
        error: { type: "server_error", code: "server_is_overloaded", message: "Busy" },
      },
    },
  ],
])("an overload in the middle of %s's answer starts it over: %j", async ([format, end], { expect }) => {
  const app = await startAgent([{ text: "Half", ...end }, { text: "Whole." }], { format });

  expect(await app.send("Go")).toMatchObject({ status: "done" });
  expect(app.events).toContainEqual({ type: "notice", text: expect.stringContaining("starts over") });
  expect((await app.stored()).slice(1)).toMatchObject([{ content: [{ text: "Whole." }] }]);
});

test.concurrent("an overload that lasts fails after three tries", async ({ expect }) => {
  const app = await startAgent(() => ({ text: "Half", finishReason: "insufficient_system_resource" }));

  expect((await app.send("Go")).error).toContain("insufficient_system_resource");
  expect(app.server.requests).toHaveLength(3);
});

test("Ctrl-C ends the wait for another try", async () => {
  const app = await startAgent(() => ({ text: "Half", ...OVERLOADED }), { format: "anthropic" });
  const stop = new AbortController();

  const turn = await app.send("Go", {
    signal: stop.signal,
    onEvent: ({ type }) => type === "notice" && stop.abort(),
  });

  expect([turn.status, app.server.requests.length]).toEqual(["aborted", 1]);
});

test.each<[WireFormat, unknown, string]>([
  ["compatible", { error: "Unexpected endpoint or method." }, "(Unexpected endpoint or method.)"],
  ["anthropic", "<html><title>Sign in to the proxy</title>", "(Sign in to the proxy)"],
])("%s's error with the status 200 is told in its own words", async (format, body, words) => {
  const app = await startAgent([{ status: 200, message: "", body }], { format });
  expect((await app.send("Go")).error).toContain(words);
});

test("a stream under another content type is still an answer", async () => {
  const body = 'data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}\n\n';
  const app = await startAgent([{ status: 200, message: "", body }]);
  expect(await app.send("Go")).toMatchObject({ status: "done", text: "Hi" });
});

test("an aborted request ends, even if its last read never settles", async () => {
  const stop = new AbortController();
  const send = fetchUnlessSilent(async () => new Response(new ReadableStream()), 3_600_000);
  const reading = (await send("", { signal: stop.signal })).text();
  stop.abort(new Error("Given up"));
  await expect(reading).rejects.toThrow("Given up");
});
