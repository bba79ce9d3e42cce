import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive, startProgram, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runProcess } from "../src/index.js";
import { ALL_ESCAPES, Hideout, startBystander } from "./fixtures/escapes.js";

test.each(ALL_ESCAPES)("a normal exit ends what escaped as: %s", async (name) => {
  const hideout = new Hideout([name]);
  const running = runProcess("sh", ["-c", hideout.script], { cwd: hideout.dir });
  await hideout.ready();
  const bystanderLives = startBystander();
  expect(await hideout.survivors()).toEqual([name]);
  hideout.letRootExit();

  const result = await running;
  expect(result).toMatchObject({ status: "exited", exitCode: 0, cleanup: "verified" });
  if (name !== "chain") expect(result.endedLeftovers).toBeGreaterThan(0);
  expect(await hideout.survivors()).toEqual([]);
  expect(bystanderLives()).toBe(true);
});

test("an abort ends all ten, and spares another run", async () => {
  const [hideout, other] = [new Hideout(ALL_ESCAPES), new Hideout(["no-env-no-pipe"])];
  const stop = new AbortController();
  const running = runProcess("sh", ["-c", hideout.script], { cwd: hideout.dir, signal: stop.signal });
  const otherRun = runProcess("sh", ["-c", other.script], { cwd: other.dir });
  await Promise.all([hideout.ready(), other.ready()]);
  stop.abort();

  expect(await running).toMatchObject({ status: "aborted", signal: "SIGTERM", cleanup: "verified" });
  expect(await hideout.survivors()).toEqual([]);
  expect(await other.survivors()).toEqual(["no-env-no-pipe"]);
  other.letRootExit();
  expect(await otherRun).toMatchObject({ status: "exited", exitCode: 0 });
});

test("a deadline ends all ten", async () => {
  const hideout = new Hideout(ALL_ESCAPES);
  const running = runProcess("sh", ["-c", hideout.script], { cwd: hideout.dir, timeoutMs: 2000 });
  const bystanderLives = startBystander();

  expect(await running).toMatchObject({ status: "timeout", cleanup: "verified" });
  expect(await hideout.survivors()).toEqual([]);
  expect(bystanderLives()).toBe(true);
});

test.each([
  [
    "is asked before it is forced",
    "trap 'echo tidied; exit 3' TERM",
    { exitCode: 3, stdout: "ready\ntidied\n" },
  ],
  ["is forced if it does not listen", "trap '' TERM", { exitCode: null, signal: "SIGKILL" }],
])("the child %s", async (_name, trap, expected) => {
  const stop = new AbortController();
  const script = `${trap}; sleep 60 & echo ready; wait`;
  const result = await runProcess("sh", ["-c", script], {
    signal: stop.signal,
    onOutput: () => stop.abort(),
  });
  expect(result).toMatchObject({ status: "aborted", cleanup: "verified", ...expected });
});

test("a server that runs a job with the child's environment loses the job and nothing else", async () => {
  const cwd = tmpWorkspace();
  const serve = `until [ -s tags ]; do sleep 0.05; done
    HANDRAIL_TREE=$(cat tags) sh -c 'echo $$ > job; exec sleep 60' & exec sleep 60`;
  const script = 'echo "$HANDRAIL_TREE" > tags; until [ -s job ]; do sleep 0.05; done';
  const running = runProcess("sh", ["-c", script], { cwd, timeoutMs: 60_000 });
  const server = startProgram("setsid", ["sh", "-c", serve], { cwd });

  expect(await running).toMatchObject({ status: "exited", endedLeftovers: 1 });
  await waitFor("the job to end", () => !isAlive(Number(readFileSync(join(cwd, "job"), "utf8"))));
  expect(isAlive(server.child.pid ?? 0)).toBe(true);
});
