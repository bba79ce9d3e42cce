import { isAlive, startProgram, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runProcess } from "../src/index.js";
import { ALL_ESCAPES, Hideout, startBystander } from "./fixtures/escapes.js";
import { ownerArgs } from "./fixtures/owner.js";

const node = process.execPath;

test("the outer run ends all ten of a run that is nested two deep, whose owners ignore TERM", async () => {
  const hideout = new Hideout(ALL_ESCAPES);
  const inner = ownerArgs({ ignoreTerm: true, env: { PATH: process.env.PATH } }, "sh", "-c", hideout.script);
  const stop = new AbortController();
  const running = runProcess(node, ownerArgs({ ignoreTerm: true }, node, ...inner), {
    cwd: hideout.dir,
    signal: stop.signal,
  });
  const bystanderLives = startBystander();
  await hideout.ready();
  stop.abort();

  expect(await running).toMatchObject({ status: "aborted", cleanup: "verified" });
  expect(await hideout.survivors()).toEqual([]);
  expect(bystanderLives()).toBe(true);
});

test("SIGKILL of the outermost owner ends all ten of a nested run", async () => {
  const hideout = new Hideout(ALL_ESCAPES);
  const inner = ownerArgs({}, "sh", "-c", hideout.script);
  const outer = startProgram(node, ownerArgs({}, node, ...inner), { cwd: hideout.dir });
  const bystanderLives = startBystander();
  await hideout.ready();
  outer.child.kill("SIGKILL");

  await waitFor("all ten to end", async () => (await hideout.survivors()).length === 0, 30_000);
  expect(bystanderLives()).toBe(true);
});

test("an inner run's clean-up spares the rest of the outer run", async () => {
  const awaitWatchdog = 'until grep -qs "(handrail-watch) . $PPID " /proc/[0-9]*/stat; do sleep 0.05; done';
  const inner = ownerArgs({}, "sh", "-c", `${awaitWatchdog}; sleep 60 &`);
  const script = 'sleep 60 & "$@"; kill $! && wait $!; echo "sibling: $?" >&2';
  const result = await runProcess("sh", ["-c", script, "sh", node, ...inner]);

  expect(JSON.parse(result.stdout)).toMatchObject({ cleanup: "verified", endedLeftovers: 1 });
  expect(result.stderr).toContain("sibling: 143");
  expect(result).toMatchObject({ cleanup: "verified", endedLeftovers: 0 });
});

test("a detached process that is spared runs on with its own run, and the other leftovers end", async () => {
  const [theirs, ours] = [new Hideout(["grandchild", "no-env-no-pipe"]), new Hideout(["no-env-no-pipe"])];
  const host = ownerArgs({}, "sh", "-c", theirs.script);
  writeFiles(ours.dir, {
    "start.mjs": `import { startDetached } from "${new URL("../dist/index.js", import.meta.url)}";
      console.log((await startDetached(process.execPath, ...${JSON.stringify([host, { cwd: theirs.dir }])})).pid);`,
  });
  let printed = "";
  const running = runProcess("sh", ["-c", `"$0" start.mjs; ${ours.script}`, process.execPath], {
    cwd: ours.dir,
    onOutput: (text) => {
      printed += text;
    },
    spare: async () => [Number(printed)],
  });
  await Promise.all([theirs.ready(), ours.ready()]);
  ours.letRootExit();

  expect(await running).toMatchObject({ status: "exited", cleanup: "verified", endedLeftovers: 1 });
  expect([await ours.survivors(), await theirs.survivors()]).toEqual([[], theirs.escapes]);
  theirs.letRootExit();
  await waitFor("the spared process to finish", () => !isAlive(Number(printed)));
  expect(await theirs.survivors()).toEqual([]);
});
