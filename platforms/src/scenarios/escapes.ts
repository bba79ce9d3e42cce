import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runProcess, runShell } from "@handrail/process-tree";
import { isAlive, startProgram, waitFor } from "@handrail/testkit";
import { ALL_ESCAPES, Hideout } from "../../../packages/process-tree/test/fixtures/escapes.js";
import { folder, NODE, PACKAGES, type Scenarios } from "./scene.js";

/** Starts a process that supervises a hideout's script, and kills it. `first` is code that it runs before. */
async function killOwnerOf(hideout: Hideout, options = {}, first = ""): Promise<void> {
  const script = JSON.stringify(hideout.script);
  const code = `${first}; const { runProcess } = await import("${PACKAGES}");
    await runProcess("sh", ["-c", ${script}], { ...${JSON.stringify(options)}, onSpawn: console.log });`;
  const owner = startProgram(NODE, ["--input-type=module", "-e", code], { cwd: hideout.dir });
  // On a busy machine the script can be well on its way before its supervisor has learnt its id.
  await waitFor("the supervisor to know its child", () => owner.output.stdout);
  await hideout.ready();
  owner.child.kill("SIGKILL");
  await owner.finished;
}

async function allEnded(hideout: Hideout): Promise<void> {
  await waitFor("every escape to end", async () => (await hideout.survivors()).length === 0, 30_000);
}

async function cleanupAfterExit(hideout: Hideout): Promise<string> {
  const running = runProcess("sh", ["-c", hideout.script], { cwd: hideout.dir });
  await hideout.ready();
  hideout.letRootExit();
  return (await running).cleanup;
}

/** For Linux, whatever its shell. */
export const escapes: Scenarios = {
  async "an exit ends all ten ways to outlive a kill"() {
    const hideout = new Hideout(ALL_ESCAPES);
    assert.deepEqual([await cleanupAfterExit(hideout), await hideout.survivors()], ["verified", []]);
  },
  async "so does the death of the supervisor"() {
    const hideout = new Hideout(ALL_ESCAPES);
    await killOwnerOf(hideout);
    await allEnded(hideout);
  },
  async "the child's group still ends if Node has been removed"() {
    const hideout = new Hideout(["grandchild", "ignores-term"]);
    await killOwnerOf(hideout, {}, 'process.execPath = "/no/such/node"');
    await allEnded(hideout);
  },
  async "a child that may finish does, though it prints more than a pipe holds"() {
    const hideout = new Hideout(["setsid"]);
    Object.assign(hideout, { script: `${hideout.script}; head -c 1000000 /dev/zero && echo yes > finished` });
    await killOwnerOf(hideout, { onParentDeath: "finish" });
    hideout.letRootExit();
    await allEnded(hideout);
    assert.equal(readFileSync(join(hideout.dir, "finished"), "utf8"), "yes\n");
  },
};

/** For a `ps` that hides the environment of the system's programs, as on macOS. */
export const hiddenTags: Scenarios = {
  async "a daemon whose tag is hidden is ended, or else the result says unverified"() {
    const daemon = `child_process.spawn("/bin/sleep", ["60"], { detached: true, stdio: "ignore" })`;
    const start = `const daemon = ${daemon}; daemon.unref(); console.log(daemon.pid)`;
    const { stdout, cleanup, endedLeftovers } = await runProcess(NODE, ["-e", start]);
    if (endedLeftovers > 0) return;
    process.kill(Number(stdout));
    assert.equal(cleanup, "unverified");
  },
};

/** For a sandbox in which `ps` cannot start. */
export const noListing: Scenarios = {
  async "the child's group ends, and the result says unverified"() {
    const { stdout, cleanup, exitCode } = await runShell("trap '' TERM; sleep 60 & echo $!", {
      cwd: folder(),
    });
    assert.deepEqual([exitCode, cleanup], [0, "unverified"]);
    await waitFor("the leftover to be gone", () => !isAlive(Number(stdout)), 10_000);
  },
};
