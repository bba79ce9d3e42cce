import { expect, test } from "vitest";
import { chooseQueue } from "../src/settings/queue-choice.js";
import { loadSettings } from "../src/settings/settings.js";

const QUEUE = { HANDRAIL_QUEUE: "redis://:long%2Fsecret@queue.invalid", HANDRAIL_QUEUE_REMOTE: "origin" };

test("runs stay on this machine, and edits too, unless a setting says otherwise", async () => {
  const choose = async (env: NodeJS.ProcessEnv) => chooseQueue(await loadSettings({ env }))?.elsewhere;

  expect(await choose({ HANDRAIL_QUEUE: " " })).toBeUndefined();
  expect(await choose({ ...QUEUE })).toMatchObject({ sendsUncommitted: false });
  expect(await choose({ ...QUEUE, HANDRAIL_QUEUE_SEND: "included, Uncommitted" })).toMatchObject({
    sendsUncommitted: true,
  });
});

test.each([
  [{ HANDRAIL_QUEUE_REMOTE: "" }, "needs HANDRAIL_QUEUE_REMOTE"],
  [{ HANDRAIL_QUEUE: "queue.invalid" }, "must be a URL"],
  [{ HANDRAIL_QUEUE_SEND: "all" }, 'not "all"'],
  [{ HANDRAIL_QUEUE_RETRIES: "twice" }, "whole number"],
])("%j is a set-up error", async (env, message) => {
  const settings = await loadSettings({ env: { ...QUEUE, ...env } });

  expect(() => chooseQueue(settings)).toThrow(message);
});

test("the queue's password leaves the environment, and is redacted", async () => {
  const env = { ...QUEUE, COPY: "long/secret", HANDRAIL_QUEUE_PASSWORD: "another-secret" };

  const { redact } = await loadSettings({ env });

  expect(env).toEqual({ HANDRAIL_QUEUE_REMOTE: "origin" });
  expect(redact("long%2Fsecret long/secret another-secret")).toBe("[redacted] [redacted] [redacted]");
});
