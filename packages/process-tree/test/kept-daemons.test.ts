import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive, onCleanUp, runProgram, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runProcess, startDetached } from "../src/index.js";
import { ALL_ESCAPES, Hideout } from "./fixtures/escapes.js";

test("a kept daemon that holds the pipe delays nothing, loses no output, and can still write", async () => {
  const cwd = tmpWorkspace();
  const daemon = "for _ in $(seq 1200); do [ -e go ] && break; sleep 0.05; done; seq 200000 && touch wrote";
  const result = await runProcess("sh", ["-c", `(${daemon}) & seq 100000`], { cwd, leftovers: "keep" });

  expect(result).toMatchObject({ status: "exited", cleanup: "skipped", endedLeftovers: 0 });
  expect(result.stdout.endsWith("\n99999\n100000\n")).toBe(true);
  writeFiles(cwd, { go: "" });
  await waitFor("the daemon to write", () => existsSync(join(cwd, "wrote")));
});

test("an abort keeps nothing", async () => {
  const hideout = new Hideout(ALL_ESCAPES.filter((name) => !/no-env|title|chain/.test(name)));
  const stop = new AbortController();
  const running = runProcess("sh", ["-c", hideout.script], {
    cwd: hideout.dir,
    leftovers: "keep",
    signal: stop.signal,
  });
  await hideout.ready();
  stop.abort();

  expect(await running).toMatchObject({ status: "aborted", cleanup: "verified" });
  expect(await hideout.survivors()).toEqual([]);
});

test("clean-up is unverified while something that cannot be found holds the pipe", async () => {
  const hideout = new Hideout(["no-env"]);
  const stop = new AbortController();
  const options = {
    cwd: hideout.dir,
    leftovers: "keep",
    signal: stop.signal,
    onOutput: () => stop.abort(),
  } as const;
  // The daemon leaves before the script speaks, so no parent links it to the tree.
  const script =
    "(env -i setsid sh stay no-env &); until [ -s no-env.pid ]; do sleep 0.05; done; echo; sleep 60";
  const result = await runProcess("sh", ["-c", script], options);
  process.kill(Number(readFileSync(join(hideout.dir, "no-env.pid"), "utf8")));

  expect(result).toMatchObject({ status: "aborted", cleanup: "unverified" });
});

test("a detached child outlives its owner and writes to its log", async () => {
  const cwd = tmpWorkspace();
  const logFile = join(cwd, "log");
  const owner = `import { startDetached } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    const { pid } = await startDetached("sh", ["-c", "echo out; echo err >&2; exec sleep 60"], { logFile: "log" });
    console.log(pid);`;
  const pid = Number(
    (await runProgram(process.execPath, ["--input-type=module", "-e", owner], { cwd })).stdout,
  );
  onCleanUp(() => isAlive(pid) && process.kill(pid));

  await waitFor("the log", () => readFileSync(logFile, "utf8") === "out\nerr\n");
  expect(isAlive(pid)).toBe(true);
});

test("a detached child that cannot start says why", async () => {
  expect(await startDetached("no-such-program")).toMatchObject({
    status: "spawn-failed",
    error: { code: "ENOENT" },
  });
  const logFile = join(tmpWorkspace(), "missing", "log");
  expect(await startDetached("true", [], { logFile })).toMatchObject({ error: { path: logFile } });
});
