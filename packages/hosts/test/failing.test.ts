import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { handleCommandHook, handleHook } from "../src/index.js";
import { agent, dirtyRepo } from "./agent.js";

const bytes = (payload: object) => Buffer.from(JSON.stringify(payload));
const NO_SESSION = { hook_event_name: "Stop" };

test.each([
  ["claude", bytes(NO_SESSION), {}, 1],
  ["copilot", bytes(NO_SESSION), {}, 0],
  ["claude", bytes({ ...NO_SESSION, timestamp: "2026-01-01T00:00:00Z" }), {}, 0],
  ["claude", Buffer.from("{"), { COPILOT_CLI: "1" }, 0],
] as const)(
  "%s: a failure on %s with %j exits with %i, as Copilot denies on any other code",
  async (host, input, env, exitCode) => {
    expect(await handleCommandHook(host, input, { env })).toEqual({
      stdout: "",
      exitCode,
      failure: expect.any(String),
    });
  },
);

test("a payload behind two byte order marks is read", async () => {
  const payload = {
    hook_event_name: "beforeShellExecution",
    conversation_id: "c",
    cwd: "",
    command: "git reset --hard",
    workspace_roots: [dirtyRepo().dir],
  };

  const { stdout } = await handleCommandHook("cursor", Buffer.from(`\ufeff\ufeff${JSON.stringify(payload)}`));

  expect(stdout).toContain('"deny"');
});

test("a state folder that cannot be written stops no recording", async () => {
  const file = join(tmpWorkspace(), "file");
  writeFileSync(file, "");
  vi.stubEnv("XDG_STATE_HOME", file);
  onTestFinished(() => void vi.unstubAllEnvs());
  const repo = dirtyRepo();
  const { send, call, lines } = agent("claude", repo.dir);

  await send("SessionStart");
  await call("Bash", { command: "./generate" }, () => repo.write({ made: "made\n" }));

  expect(await lines()).toEqual(["+made"]);
});

test("a wrong host or payload is a bad argument", async () => {
  await expect(handleHook("constructor" as never, {})).rejects.toThrow(RangeError);
  await expect(handleHook("claude", "{}" as never)).rejects.toThrow(TypeError);
});
