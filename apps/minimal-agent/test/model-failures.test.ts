import { type ModelReply, startModelServer, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";

const KEY = "sk-never-print-this-key";

const FAILURES: [string, ModelReply | undefined, RegExp][] = [
  ["a wrong key", { status: 401, message: `Incorrect API key: ${KEY}` }, /AI_API_KEY/],
  ["an unreachable server", undefined, /reach.*127\.0\.0\.1/],
  ["a rate limit", { status: 429, message: "Slow down", headers: { "retry-after-ms": "1" } }, /429|rate/i],
  ["a stream that breaks", { text: "Half an ans", fault: "reset" }, /broke|connection/i],
  ["a stream that stalls", { text: "Half an ans", fault: "stall" }, /silent|nothing for/i],
];

test.each(FAILURES)("%s is one plain line, and the conversation goes on", async (name, reply, words) => {
  const cwd = tmpWorkspace();
  const failing = await startModelServer(() => reply ?? {});
  if (!reply) failing.close();
  const env = { ...failing.env(), AI_API_KEY: KEY, AI_STALL_SECONDS: name.includes("stalls") ? "1" : "" };

  const { exitCode, stdout, stderr } = await runAgent(["-p", "First"], { cwd, env });
  expect(exitCode).toBe(1);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(words)]);
  expect(stdout + stderr).not.toContain(KEY);

  const working = await startModelServer([{ text: "Back." }]);
  expect((await runAgent(["-p", "Second", "--continue"], { cwd, env: working.env() })).exitCode).toBe(0);
  expect(JSON.stringify(working.requests[0]?.history)).toContain("First");
});

test("the key reaches neither a command, nor the model, nor the screen", async () => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { "key.txt": `${KEY}\n` });
  const server = await startModelServer([
    call("run_shell", { command: "env > env.txt; grep -c -f key.txt env.txt" }),
    call("read_file", { path: "key.txt" }),
    call("write_file", { path: "key.txt", content: "gone\n" }),
    { text: "Done." },
  ]);
  const { stdout, stderr } = await runAgent(["-p", "Look", "--yes"], {
    cwd,
    env: { ...server.env(), AI_API_KEY: KEY, COPY: KEY },
  });
  expect(server.requests[3]?.results[0]).toMatch(/^0\n/);
  expect(JSON.stringify(server.requests[3]?.body) + stdout + stderr).not.toContain(KEY);
});

test("malformed arguments and unknown tools are results that the model can correct", async () => {
  const server = await startModelServer([call("read_file", '{"path": '), call("fly"), { text: "Sorry." }]);
  expect((await runAgent(["-p", "Go"], { cwd: tmpWorkspace(), env: server.env() })).exitCode).toBe(0);
  expect(server.requests[2]?.results).toEqual([
    expect.stringContaining("arguments"),
    expect.stringContaining("no tool"),
  ]);
});
