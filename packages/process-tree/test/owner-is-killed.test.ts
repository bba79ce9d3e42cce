import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive, onCleanUp, runProgram, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { ALL_ESCAPES, Hideout, startBystander } from "./fixtures/escapes.js";
import { ownerArgs, startOwner } from "./fixtures/owner.js";

const AWAIT_GO = "until [ -e go ]; do sleep 0.05; done";

function watchdogsOf(owner: number | undefined): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return (
          readFileSync(`/proc/${pid}/stat`, "utf8").match(/\(handrail-watch\) [^Z] (\d+)/)?.[1] ===
          String(owner)
        );
      } catch {
        return false;
      }
    });
}

test("SIGKILL of the owner ends all ten, and then the watchdog", async () => {
  const hideout = new Hideout(ALL_ESCAPES);
  const owner = await startOwner(hideout.dir, hideout.script);
  const bystanderLives = startBystander();
  await hideout.ready();
  const watchdogs = watchdogsOf(owner.child.pid);
  expect(watchdogs).toHaveLength(1);
  owner.child.kill("SIGKILL");

  await waitFor("the watchdog to finish", () => !watchdogs.some(isAlive));
  expect(await hideout.survivors()).toEqual([]);
  expect(isAlive(owner.rootPid)).toBe(false);
  expect(bystanderLives()).toBe(true);
});

test("a watchdog that is killed is replaced", async () => {
  const hideout = new Hideout(["setsid"]);
  const owner = await startOwner(hideout.dir, hideout.script, { leftovers: "keep" });
  await hideout.ready();
  const first = await waitFor("a watchdog", () => watchdogsOf(owner.child.pid)[0]);
  process.kill(first, "SIGKILL");
  const second = await waitFor("another", () => watchdogsOf(owner.child.pid).find((pid) => pid !== first));
  // The orders are written in the turn that starts it, and the owner is asleep again only after that.
  await waitFor("the owner to rest", () =>
    /\) S /.test(readFileSync(`/proc/${owner.child.pid}/stat`, "utf8")),
  );
  owner.child.kill("SIGKILL");

  await waitFor("the watchdog to finish", () => !isAlive(second));
  expect(await hideout.survivors()).toEqual([]);
});

test('a "finish" child runs to its end, though it prints more than a pipe holds', async () => {
  const hideout = new Hideout(["setsid"]);
  const script = `${hideout.script}; head -c 1000000 /dev/zero && echo more >&2 && touch finished`;
  const owner = await startOwner(hideout.dir, script, { onParentDeath: "finish" });
  await hideout.ready();
  const watchdogs = watchdogsOf(owner.child.pid);
  owner.child.kill("SIGKILL");
  await owner.finished;
  hideout.letRootExit();

  await waitFor("the watchdogs to finish", () => !watchdogs.some(isAlive));
  expect(existsSync(join(hideout.dir, "finished"))).toBe(true);
  expect(await hideout.survivors()).toEqual([]);
});

test('a "finish" child is still ended at its deadline', async () => {
  const owner = await startOwner(tmpWorkspace(), "exec sleep 100", {
    onParentDeath: "finish",
    timeoutMs: 4000,
  });
  owner.child.kill("SIGKILL");
  await waitFor("the child to end", () => !isAlive(owner.rootPid));
  expect((await owner.finished).signal).toBe("SIGKILL");
});

test('the daemon of a "finish" child is kept if the caller wanted that', async () => {
  const cwd = tmpWorkspace();
  const script = `sleep 60 >/dev/null 2>&1 & echo $! > daemon; ${AWAIT_GO}`;
  const owner = await startOwner(cwd, script, { onParentDeath: "finish", leftovers: "keep" });
  const watchdogs = await waitFor(
    "both watchdogs",
    () => watchdogsOf(owner.child.pid).length === 2 && watchdogsOf(owner.child.pid),
  );
  owner.child.kill("SIGKILL");
  await owner.finished;
  writeFiles(cwd, { go: "" });

  await waitFor("the watchdogs to finish", () => !watchdogs.some(isAlive));
  const daemon = Number(readFileSync(join(cwd, "daemon"), "utf8"));
  onCleanUp(() => isAlive(daemon) && process.kill(daemon));
  expect(isAlive(daemon)).toBe(true);
});

test.each([
  ["before-the-start", "keep", false],
  ["before-the-start", "end", false],
  ["after-the-start", "keep", true],
  ["after-the-start", "end", true],
])(
  'an owner that dies %s of a "finish" child (leftovers: %s) leaves no watchdog waiting for the deadline',
  async (dies, leftovers, finishes) => {
    const cwd = tmpWorkspace();
    const options = { onParentDeath: "finish", leftovers, dies };
    const script = `${AWAIT_GO}; touch finished`;
    const { stderr } = await runProgram(process.execPath, ownerArgs(options, "sh", "-c", script), { cwd });
    const watchdog = Number(/watchdog (\d+)/.exec(stderr)?.[1]);
    expect(watchdog).toBeGreaterThan(0);
    if (finishes) await waitFor("the clean-up to begin", () => watchdogsOf(watchdog).length > 0);
    writeFiles(cwd, { go: "" });

    await waitFor("the watchdog to finish", () => !isAlive(watchdog));
    expect(existsSync(join(cwd, "finished"))).toBe(finishes);
  },
);

test("an owner that is done exits by itself, and so does its watchdog, sparing a kept daemon", async () => {
  const cwd = tmpWorkspace();
  const owner = await startOwner(cwd, `sleep 100 & echo $!; ${AWAIT_GO}`, { leftovers: "keep" });
  const watchdog = await waitFor("a watchdog", () => watchdogsOf(owner.child.pid)[0]);
  writeFiles(cwd, { go: "" });
  const daemon = Number(JSON.parse((await owner.finished).stdout).stdout);
  onCleanUp(() => isAlive(daemon) && process.kill(daemon));

  await waitFor("the watchdog to leave", () => !isAlive(watchdog));
  expect(isAlive(daemon)).toBe(true);
});

test("the child's group still ends if Node has been removed", async () => {
  const hideout = new Hideout(["grandchild", "ignores-term"]);
  const owner = await startOwner(hideout.dir, hideout.script, { nodeIsGone: true });
  await hideout.ready();
  owner.child.kill("SIGKILL");

  await waitFor("the child to end", () => !isAlive(owner.rootPid), 30_000);
  expect(await hideout.survivors()).toEqual([]);
});
