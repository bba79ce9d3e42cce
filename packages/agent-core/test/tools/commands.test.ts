import { isAlive, waitFor } from "@handrail/testkit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { plainFolder, toolbox } from "./toolbox.js";

afterEach(() => vi.unstubAllEnvs());

const run = (command: string, more = {}) =>
  toolbox(plainFolder().dir).call("run_shell", { command, ...more });

describe("run_shell", () => {
  test("gives both streams and the exit code", async () => {
    expect(await run("echo out; echo err >&2; cat; exit 3")).toEqual({
      status: "error",
      output: "out\n[stderr]\nerr\n[exit code 3]",
      summary: "exit code 3",
    });
  });

  test("200 MB of output gives its head, its tail, a note and the true exit code", async () => {
    const { output } = await run("echo FIRST; yes 0123456789 | head -c 200000000; echo LAST; exit 7");
    expect(output).toMatch(/^FIRST\n.*LAST\n\[The output was truncated.*\[exit code 7\]$/s);
    expect(output.length).toBeLessThan(20_000);
  });

  test("ends what a command leaves running, and says so", async () => {
    const { status, output } = await run("sleep 100 & echo $!");
    expect(status).toBe("ok");
    expect(output).toContain("Ended 1 leftover process");
    expect(isAlive(Number.parseInt(output, 10))).toBe(false);
  });

  test("has a deadline", async () => {
    expect(await run("sleep 100", { timeout_seconds: 0.1 })).toMatchObject({
      status: "error",
      summary: "timed out after 0.1 s",
    });
  });

  test("keeps the model keys and the bot token from the command", async () => {
    for (const name of ["AI_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "TELEGRAM_BOT_TOKEN"])
      vi.stubEnv(name, "s3cret");
    vi.stubEnv("ORDINARY", "visible");
    expect((await run("env | grep -e s3cret -e ^ORDINARY")).output).toBe("ORDINARY=visible\n[exit code 0]");
  });

  test("does not run without the person's yes", async () => {
    const folder = plainFolder();
    const { call, asked } = toolbox(folder.dir, { approve: async () => ({ status: "denied" }) });
    expect((await call("run_shell", { command: "touch a\ntouch b" })).status).toBe("refused");
    expect(asked).toEqual([{ tool: "run_shell", kind: "shell", description: "touch a\ntouch b" }]);
    expect(folder.exists("a")).toBe(false);
  });

  test("calls that write take turns, reads go ahead, and an interrupt drops those that wait", async () => {
    const folder = plainFolder();
    const { call } = toolbox(folder.dir);
    const stop = new AbortController();
    const first = call("run_shell", { command: "echo started > log; sleep 100" }, stop.signal);
    const second = call("write_file", { path: "log", content: "overwritten" }, stop.signal);
    const third = call("run_shell", { command: "echo third >> log" });
    await waitFor("the command", async () => (await call("read_file", { path: "log" })).output === "started");
    stop.abort();
    const results = await Promise.all([first, second, third]);
    expect(results.map(({ summary }) => summary)).toEqual(["interrupted", "interrupted", "exit code 0"]);
    expect(folder.read("log")).toBe("started\nthird\n");
  });
});

describe("run_tests", () => {
  const manifest = (script: string): string => `\ufeff${JSON.stringify({ scripts: { test: script } })}`;

  test.each([
    ["npm test", { "app/package.json": manifest("vitest") }],
    ["pnpm test", { "app/package.json": manifest("vitest"), "pnpm-lock.yaml": "" }],
    ["cd .. && yarn test", { "package.json": manifest("jest"), "yarn.lock": "" }],
    ["make test", { "app/Makefile": "test: all\n", "app/go.mod": "" }],
    ["go test ./...", { "app/Makefile": "all:\n", "app/go.mod": "" }],
    ["cargo test", { "app/Cargo.toml": "", "app/package.json": manifest('echo "Error: no test specified"') }],
    ["python3 -m pytest", { "app/pyproject.toml": "" }],
  ])("finds %s", async (command, files) => {
    const folder = plainFolder({ ".git/HEAD": "", "app/a": "", ...files });
    const { call, asked } = toolbox(folder.path("app"), { approve: async () => ({ status: "denied" }) });
    await call("run_tests");
    expect(asked).toEqual([{ tool: "run_tests", kind: "shell", description: command }]);
  });

  test("runs the command that it finds", async () => {
    const { call } = toolbox(plainFolder({ "package.json": manifest("echo 1 failed; exit 1") }).dir);
    expect(await call("run_tests", {})).toMatchObject({
      status: "error",
      summary: "npm test: exit code 1",
      output: expect.stringContaining("\n1 failed\n"),
    });
  });

  test("does not take a project from above a plain folder", async () => {
    const { call } = toolbox(plainFolder({ "package.json": manifest("true"), "sub/a": "" }).path("sub"));
    expect((await call("run_tests")).output).toContain("Found no test command");
  });
});
