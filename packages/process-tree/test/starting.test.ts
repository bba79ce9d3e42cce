import { getEventListeners } from "node:events";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { runProgram, startOnTerminal, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { type RunOptions, runProcess } from "../src/index.js";
import { LAUNCHERS } from "../src/start/launcher.js";
import { ALL_ESCAPES, Hideout } from "./fixtures/escapes.js";
import { ownerArgs } from "./fixtures/owner.js";

describe.each(["end", "keep"] as const)("with leftovers: %s", (leftovers) => {
  test.each([
    ["no-such-program", "ENOENT", /was not found/],
    ["./plain", "EACCES", /not an executable/],
    ["./orphan", "ENOENT", /interpreter/],
  ])("%s fails to start with %s", async (file, code, message) => {
    const cwd = tmpWorkspace();
    writeFiles(cwd, { plain: "echo hi", orphan: "#!/no/such/interpreter\n" });
    chmodSync(join(cwd, "orphan"), 0o755);
    const heard: string[] = [];
    const result = await runProcess(file, [], { cwd, leftovers, onOutput: (text) => heard.push(text) });

    expect(result).toMatchObject({ status: "spawn-failed", exitCode: null, stderr: "", error: { code } });
    expect(result.error?.message).toMatch(message);
    expect(heard).toEqual([]);
  });

  test("a missing folder and an oversized argument are named", async () => {
    const cwd = join(tmpWorkspace(), "gone");
    expect((await runProcess("true", [], { cwd, leftovers })).error?.message).toContain(`no folder ${cwd}`);
    expect((await runProcess("true", ["x".repeat(200_000)], { leftovers })).error?.code).toBe("E2BIG");
  });

  test("arguments and the environment arrive as given", async () => {
    const args = ["", "a b", "$HOME", "*", "--help", "'\"\n"];
    const env = { "odd-name": "1", IFS: "x" };
    const print = "console.log(JSON.stringify([process.argv.slice(1), process.env]))";
    const { stdout } = await runProcess(process.execPath, ["-e", print, "--", ...args], { env, leftovers });
    expect(JSON.parse(stdout)).toEqual([args, { ...env, HANDRAIL_TREE: expect.any(String) }]);
  });
});

test("a child's own exit 127 is an exit", async () => {
  expect(await runProcess("sh", ["-c", "no-such-program"])).toMatchObject({
    status: "exited",
    exitCode: 127,
  });
});

test("onSpawn gets the child's id, and is not called for a missing program", async () => {
  const pids: number[] = [];
  await runProcess("no-such-program", [], { onSpawn: (pid) => pids.push(pid) });
  const { stdout } = await runProcess("sh", ["-c", "echo $$"], { onSpawn: (pid) => pids.push(pid) });
  expect(pids).toEqual([Number(stdout)]);
});

test.each(["dash", "bash"])("without prlimit, %s sets the marks", async (shell) => {
  const [own, outer] = [String(2n ** 61n + 1n), String(2n ** 61n + 2n)];
  const args = LAUNCHERS.at(-1)?.args(own, outer, "the-tag") ?? [];
  const { stdout } = await runProgram(shell, [...args, "cat", "/proc/self/limits"]);
  expect(stdout).toMatch(new RegExp(`Max file locks +${own} +${outer}`));
  expect(await runProgram(shell, [...args, "no-such-program"])).toMatchObject({
    exitCode: 127,
    stderr: expect.stringMatching(/^the-tag/),
  });
});

test("many runs share a signal without a listener each, and leave none behind", async () => {
  const stop = new AbortController();
  let started = 0;
  const start = () => runProcess("sleep", ["60"], { signal: stop.signal, onSpawn: () => started++ });
  const runs = Array.from({ length: 12 }, start);
  await waitFor("all to start", () => started === runs.length);
  expect(getEventListeners(stop.signal, "abort")).toHaveLength(1);
  stop.abort();

  for (const run of runs) expect(await run).toMatchObject({ status: "aborted", cleanup: "verified" });
  expect(getEventListeners(stop.signal, "abort")).toEqual([]);
});

test("an aborted signal starts nothing", async () => {
  const cwd = tmpWorkspace();
  const result = await runProcess("touch", ["ran"], { cwd, signal: AbortSignal.abort() });
  expect(result).toMatchObject({ status: "aborted", cleanup: "skipped" });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test.each([Number.NaN, -1, 2 ** 31, Number.POSITIVE_INFINITY])(
  "a timeout of %d is a RangeError",
  async (timeoutMs) => {
    const failure = await runProcess("true", [], { timeoutMs }).catch((error: unknown) => error);
    expect(failure).toBeInstanceOf(RangeError);
    expect(String(failure)).toContain("timeoutMs");
  },
);

test.each([
  { timeoutMs: "5" },
  { encoding: "hex" },
  { leftovers: true },
  { input: 5 },
  { cwd: "a\0" },
  { onOutput: 1 },
])("%j is a TypeError that names the option", async (options) => {
  const failure = await runProcess("true", [], options as RunOptions).catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(TypeError);
  expect(String(failure)).toContain(Object.keys(options)[0]);
});

test("a child on our terminal can use it, and its leftovers are ended without touching our group", async () => {
  const hideout = new Hideout(ALL_ESCAPES);
  writeFiles(hideout.dir, { script: `test -t 0 && echo on-a-terminal >/dev/tty\n${hideout.script}` });
  const owner = [process.execPath, ...ownerArgs({ terminal: true }, "sh", "script")].map(
    (word) => `'${word}'`,
  );
  const session = `sleep 60 & ${owner.join(" ")}; kill $! && echo bystander-lived`;
  const running = startOnTerminal("sh", ["-c", session], { cwd: hideout.dir }).finished;
  await hideout.ready();
  hideout.letRootExit();

  expect((await running).stdout).toMatch(/on-a-terminal.*"status":"exited".*"verified".*bystander-lived/s);
  expect(await hideout.survivors()).toEqual([]);
});
