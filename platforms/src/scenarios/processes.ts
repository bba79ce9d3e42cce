import assert from "node:assert/strict";
import { type RunResult, runProcess, runShell } from "@handrail/process-tree";
import { runRepairLoop } from "@handrail/repair-launcher";
import { isAlive, waitFor } from "@handrail/testkit";
import { assertStatus, folder, NODE, type Scenarios } from "./scene.js";

const SLEEP = "setTimeout(() => {}, 90000)";
const START_DAEMON = `const daemon = child_process.spawn(process.execPath, ["-e", "${SLEEP}"], { detached: true, stdio: "ignore" });
  daemon.unref();
  console.log(process.pid, daemon.pid);`;

function isRunning(pid: number): boolean {
  if (process.platform === "linux") return isAlive(pid);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Runs a child that starts a daemon, and then exits or is aborted. Asserts that both end. */
export async function endDaemon(how: "exited" | "aborted"): Promise<RunResult["cleanup"]> {
  const stop = new AbortController();
  const result = await runProcess(NODE, ["-e", START_DAEMON + (how === "aborted" ? SLEEP : "")], {
    signal: stop.signal,
    onOutput: () => how === "aborted" && stop.abort(),
  });
  assertStatus(result, how);
  const pids = result.stdout.split(" ").map(Number);
  assert.equal(pids.length, 2);
  await waitFor("both to be gone", () => !pids.some(isRunning), 10_000);
  return result.cleanup;
}

/** For every system: starting and ending children. */
export const processes: Scenarios = {
  async "a shell command gives its exit code and output"() {
    const { exitCode, stdout } = await runShell("echo hi&& exit 3");
    assert.deepEqual([exitCode, stdout.trim()], [3, "hi"]);
  },
  async "a missing program does not start"() {
    assert.equal((await runProcess("no-such-program")).error?.code, "ENOENT");
  },
  async "a deadline ends the child"() {
    let pid = 0;
    const onSpawn = (id: number): void => {
      pid = id;
    };
    assertStatus(await runProcess(NODE, ["-e", SLEEP], { timeoutMs: 1000, onSpawn }), "timeout");
    await waitFor("it to be gone", () => pid > 0 && !isRunning(pid), 10_000);
  },
  async "an abort ends the child's daemon"() {
    assert.equal(await endDaemon("aborted"), "verified");
  },
  async "so does its exit"() {
    assert.equal(await endDaemon("exited"), "verified");
  },
  async "a gate with quotes is repaired"() {
    const gate = `node -e "process.exit(+!fs.existsSync('a b'))"`;
    const repair = [NODE, "-e", "fs.writeFileSync('a b', '')"];
    assertStatus(await runRepairLoop({ cwd: folder(), gate, repair }), "repaired");
  },
};
