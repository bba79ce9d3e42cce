import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startModelServer, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { call, eventsOf, runAgent, startAgent } from "./app.js";

test("--version and --help need no set-up", async () => {
  expect(await runAgent(["--version"])).toMatchObject({ exitCode: 0, stdout: `${manifest.version}\n` });
  const { exitCode, stdout } = await runAgent(["--help"]);
  expect(exitCode).toBe(0);
  const readme = readFileSync(new URL("../README.md", import.meta.url), "utf8");
  const help = stdout + (await runAgent(["repair", "--help"])).stdout;
  const flags = (text: string) => new Set(text.match(/(?<![\w-])--[a-z][a-z-]+/g));
  expect(flags(help)).toEqual(flags(readme));
});

test.each([
  [["--nope"], {}, "unknown option"],
  [["fix", "it"], {}, "-p"],
  [["-p", " "], {}, "empty"],
  [["-p", "Hi"], { AI_MODEL: "" }, "No model is set"],
  [["-p", "Hi", "-C", "absent"], {}, "absent"],
  [["-p", "Hi", "--protect", "absent"], {}, "absent"],
  [["-p", "Hi", "--config", "absent"], {}, "absent"],
  [["-p", "Hi", "--continue"], {}, "no conversation"],
  [["-p", "Hi", "--resume", "absent"], {}, "absent"],
  [["-p", "Hi", "--fork"], {}, "--continue"],
  [["repair"], {}, "--gate"],
  [["repair", "--gate", "true", "--max-attempts", "0"], {}, "whole number"],
  [[], {}, "no task"],
])("%j with %j is a usage error", async (args, env, words) => {
  const server = await startModelServer([]);
  const run = await runAgent(args, { cwd: tmpWorkspace(), env: { ...server.env(), ...env } });
  expect(run).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(words) });
  expect(server.requests).toEqual([]);
});

test("a prompt on stdin edits a plain folder named by -C, and runs no command without --yes", async () => {
  const dir = tmpWorkspace();
  const server = await startModelServer([
    call("write_file", { path: "a.txt", content: "a" }),
    call("run_shell", { command: "touch b.txt" }),
    { text: "Done." },
  ]);
  const input = Buffer.from("\ufeffLine one\nligne deux é\n", "utf16le");
  expect((await runAgent(["-C", dir], { cwd: tmpWorkspace(), env: server.env(), input })).exitCode).toBe(0);
  expect(["a.txt", "b.txt"].map((name) => existsSync(join(dir, name)))).toEqual([true, false]);
  expect(server.requests[2]).toMatchObject({
    prompt: "Line one\nligne deux é",
    results: [expect.any(String), expect.stringContaining("--yes")],
  });
});

test("-p does not wait for a stdin that stays open", async () => {
  const server = await startModelServer([{ text: "Hello." }]);
  expect((await startAgent(["-p", "Hi"], { cwd: tmpWorkspace(), env: server.env() }).finished).exitCode).toBe(
    0,
  );
});

test("--json prints one event a line, and nothing else", async () => {
  const server = await startModelServer([call("list_files"), { text: "a\nb\u009b\u2028" }]);
  const run = await runAgent(["-p", "Hi", "--json"], { cwd: tmpWorkspace(), env: server.env() });
  expect(eventsOf(run)).toMatchObject([
    { type: "session", model: "test-model" },
    { type: "tool-start", tool: "list_files" },
    { type: "tool-end", result: { status: "ok" } },
    { type: "text", text: "a\nb\u009b\u2028" },
    { type: "result", status: "done" },
  ]);
  expect(run.stdout).not.toMatch(/[\u009b\u2028]/);
  expect(run.stderr).toBe("");
});

test("flags win over variables, those over the config file, and the workspace's .env is not read", async () => {
  const server = await startModelServer(() => ({ text: "Hello." }));
  const cwd = tmpWorkspace();
  const config = `\ufeffexport AI_MODEL="from-file"\r\nAI_BASE_URL = ${server.env().AI_BASE_URL}\r\n`;
  writeFiles(cwd, { config, ".env": "AI_API_KEY=from-the-workspace" });
  const args = ["-p", "Hi", "--config", "config"];
  await runAgent(args, { cwd });
  await runAgent(args, { cwd, env: { AI_MODEL: "from-variable" } });
  await runAgent([...args, "--model", "from-flag"], {
    cwd,
    env: { AI_MODEL: "from-variable", MINIMAL_AGENT_DIR: "state" },
  });
  expect(server.requests.map(({ body }) => body.model)).toEqual(["from-file", "from-variable", "from-flag"]);
  expect(server.requests[0]?.apiKey).toBeUndefined();
  expect(existsSync(join(cwd, "state/sessions"))).toBe(true);
});

test("it waits for the background runs that it started", async () => {
  const repo = tmpRepo({ "a.txt": "" });
  const script = [call("write_file", { path: "b.txt", content: "b" }), { text: "Wrote b." }];
  const server = await startModelServer(script);
  const run = await runAgent(["-p", "/bg Write b", "--yes"], { cwd: repo.dir, env: server.env() });
  expect(run).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Wrote b.") });
  expect(repo.git("log", "--branches", "--not", "main", "--name-only", "--format=")).toBe("b.txt\n");
  expect(repo.status()).toEqual([]);
});

test("a reader that goes away gets no stack trace", async () => {
  const server = await startModelServer([{ text: "Hello." }]);
  const { child, finished } = startAgent(["-p", "Hi"], { cwd: tmpWorkspace(), env: server.env() });
  child.stdout.destroy();
  expect(await finished).toMatchObject({ exitCode: 141, stderr: expect.not.stringContaining("EPIPE") });
});

test("a state directory that the config file gives from ~ is in the home folder, as the bot's is", async () => {
  const [cwd, home] = [tmpWorkspace(), tmpWorkspace()];
  writeFiles(home, { env: "MINIMAL_AGENT_DIR=~/state\n" });
  const server = await startModelServer([{ text: "Hello." }]);
  const env = { ...server.env(), HOME: home };
  const { exitCode } = await runAgent(["-p", "Hi", "--config", join(home, "env")], { cwd, env });
  expect(exitCode).toBe(0);
  expect([existsSync(join(home, "state/sessions")), existsSync(join(cwd, "~"))]).toEqual([true, false]);
});
