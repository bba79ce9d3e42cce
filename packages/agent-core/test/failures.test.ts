import { type ModelReply, WIRE_FORMATS } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";

const atOnce = { "retry-after-ms": "1" };

const FAILURES: [string, ModelReply, RegExp][] = [
  [
    "a wrong key",
    { status: 401, message: "Bad key sk-loopback-0123456789" },
    /rejected the key.*\[redacted\].*AI_API_KEY/,
  ],
  ["an unknown model", { status: 404, message: "No such\nmodel" }, /404: No such model.*AI_MODEL/],
  [
    "a rate limit",
    { status: 429, message: "Slow down", headers: atOnce },
    /limiting the rate.*Slow down.*Wait/,
  ],
  ["a server fault", { status: 503, message: "Overloaded", headers: atOnce }, /503: Overloaded.*later/],
  ["a reset stream", { text: "Half", fault: "reset" }, /broke off.*Try again/],
  [
    "a stream that ends early",
    { ...call("run_shell", { command: "true" }), fault: "cut" },
    /broke off.*Try again/,
  ],
];

describe.each(WIRE_FORMATS)("on the %s format", (format) => {
  test.each(FAILURES)("%s gives one line, and the session goes on", async (_name, reply, message) => {
    const app = await startAgent(({ prompt }) => (prompt.endsWith("Again") ? { text: "Fine." } : reply), {
      format,
    });

    const turn = await app.send("First");

    expect(turn).toMatchObject({ status: "failed", error: expect.stringMatching(message) });
    expect(turn.error).not.toContain("\n");
    expect(app.asked).toEqual([]);
    expect(await app.send("Again")).toMatchObject({ status: "done", text: "Fine." });
    expect(app.lastRequest().prompt).toMatch(/^First\n.*ended early.*\nAgain$/s);
  });

  test("an answer that is cut off at the length limit is not done", async () => {
    const app = await startAgent([{ text: "Half", tooLong: true }], { format });

    expect(await app.send("Go")).toMatchObject({
      status: "failed",
      text: "Half",
      error: expect.stringContaining("length limit"),
    });
  });

  test("the model is told that a call was cut off", async () => {
    const app = await startAgent(
      [{ ...call("write_file", '{"path":"a","content":"ha'), tooLong: true }, {}],
      { format },
    );

    await app.send("Go");

    expect(app.lastRequest().results[0]).toContain("smaller pieces");
  });

  test.each([
    ["within its answer", () => ({ text: "Half", fault: "stall" }) as const],
    ["before its headers", () => new Promise<never>(() => {})],
  ])("a server that stalls %s is given up", async (_when, script) => {
    const app = await startAgent(script, { format, env: { AI_STALL_SECONDS: "0.2" } });

    expect((await app.send("Go")).error).toMatch(/stalled: it sent nothing for 0.2 s.*AI_STALL_SECONDS/);
  });
});

test("a passing 429 is retried", async () => {
  const app = await startAgent([{ status: 429, message: "Slow down", headers: atOnce }, { text: "Fine." }]);

  expect(await app.send("Go")).toMatchObject({ status: "done", text: "Fine." });
});

test("a server that is down is named", async () => {
  const app = await startAgent([]);
  app.server.close();

  expect((await app.send("Go")).error).toMatch(
    /at 127\.0\.0\.1:\d+ cannot be reached.*ECONNREFUSED.*AI_BASE_URL/,
  );
});
