import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { cleanEnv, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { guardScript, runGuard, startGuard } from "./support/child.js";
import { scene, sceneIn } from "./support/scene.js";

const TRY_A_STEP = `console.log(await guard.track(() => "ran", { timeoutMs: 300 }).catch((error) => error.code));`;
const WRITE = `await guard.track(() => fs.writeFileSync("inner", "inner\\n"));`;

/** Opens a step of the scene's guard and keeps it open until the result is called. */
async function holdStep(s: ReturnType<typeof scene>): Promise<() => Promise<void>> {
  let release: (() => void) | undefined;
  const step = s.guard.track(() => new Promise<void>((resolve) => (release = resolve)));
  await waitFor("the step to start", () => release);
  return () => {
    release?.();
    return step;
  };
}

test("two guards in one process take turns, and commit at once", async () => {
  const a = scene({ f: "f\n" });
  const b = sceneIn(a.repo, { id: "other" });
  const end = await holdStep(a);
  await expect(b.guard.track(() => {}, { timeoutMs: 100 })).rejects.toMatchObject({ code: "TIMEOUT" });
  await expect(b.guard.track(() => {}, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    code: "ABORTED",
  });
  const waiting = b.agent("echo B >> f");
  a.repo.sh("sed -i 1iA f");
  await Promise.all([end(), waiting]);
  expect(await Promise.all([a.guard.commit("a"), b.guard.commit("b")])).toMatchObject([
    { paths: ["f"] },
    { paths: ["f"] },
  ]);
  expect([a.inHead("f"), a.repo.status()]).toEqual(["A\nf\nB\n", []]);
});

test("processes track and commit at once", async () => {
  const { repo } = scene({ f: "f\n" });
  const work = `await guard.track(() => fs.writeFileSync(guard.id, guard.id)); console.log((await guard.commit(guard.id)).paths.join());`;
  expect(await Promise.all(["a", "b", "c"].map((id) => runGuard(repo, id, work)))).toEqual(["a", "b", "c"]);
  expect([repo.git("rev-list", "--count", "HEAD"), repo.status()]).toEqual(["4\n", []]);
});

test("a process that was not started inside the step waits, though it has the same parent", async () => {
  const s = scene({ f: "f\n" });
  const end = await holdStep(s);
  expect(await runGuard(s.repo, "other", TRY_A_STEP, { env: process.env })).toBe("TIMEOUT");
  await end();
});

test.each([
  [
    "with a clean environment",
    (args: string[], cwd: string) => promisify(execFile)(process.execPath, args, { cwd, env: cleanEnv() }),
  ],
  ["synchronously", (args: string[], cwd: string) => execFileSync(process.execPath, args, { cwd })],
  [
    "and orphaned",
    (args: string[], cwd: string) =>
      promisify(execFile)("sh", ["-c", '"$@" &', "sh", process.execPath, ...args], { cwd }),
  ],
])("a process started inside a step %s joins it, and both hold the change", async (_, start) => {
  const s = scene({ f: "f\n" });
  await s.guard.track(async () => start(guardScript("inner", WRITE), s.repo.dir));
  const inner = sceneIn(s.repo, { id: "inner" });
  for (const { guard } of [s, inner])
    expect(await guard.changes()).toMatchObject({ paths: ["inner"], unclaimed: [] });
});

test("a nested step, and a commit inside a step, do not wait for it", async () => {
  const s = scene({ f: "f\n" });
  await s.guard.track(async () => {
    s.repo.write({ f: "A\n" });
    await s.tool({ g: "B\n" });
    expect(await s.commit()).toEqual(["f", "g"]);
  });
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("a process that outlives its step does not join the next", async () => {
  const s = scene({ f: "f\n" });
  const wait = `await new Promise((resolve) => process.stdin.once("data", resolve));`;
  const child = await s.guard.track(() =>
    startGuard(s.repo, "late", wait + TRY_A_STEP, { env: process.env }),
  );
  await s.guard.track(async () => {
    child.child.stdin.end("go");
    expect((await child.finished).stdout).toBe("TIMEOUT\n");
  });
});
