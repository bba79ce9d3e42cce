import { cpSync, readdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { dieAt, startGuard } from "./support/child.js";
import { lines, type Scene, scene } from "./support/scene.js";

const STATE = ".git/handrail/commit-guard";
const DAY_MS = 24 * 60 * 60 * 1000;

afterEach(() => void vi.useRealTimers());

function withFirstFormat(): Scene {
  const s = scene();
  cpSync(new URL("fixtures/v1", import.meta.url), s.repo.path(STATE), { recursive: true });
  s.repo.write({ f: lines("A P"), open: "?\n" });
  return s;
}

test("an import that is killed at any point loses nothing, and shuts the first release out before it starts", {
  timeout: 300_000,
}, async () => {
  for (let point = 1; ; point++) {
    const s = withFirstFormat();
    const { signal } = await startGuard(s.repo, "agent", `${dieAt(point)} await guard.records();`, {
      input: "",
    }).finished;
    if (s.repo.exists(`${STATE}/log.jsonl`))
      expect(JSON.parse(s.repo.read(`${STATE}/steps.json`)).version).toBe(2);
    expect(await s.guard.changes()).toMatchObject({ paths: ["f"], unclaimed: ["open"] });
    if (signal === null) return expect(point).toBeGreaterThan(3);
  }
});

test("another id's damaged record, an empty cache and a torn line cost only themselves", async () => {
  const s = withFirstFormat();
  s.repo.write({ [`${STATE}/records/id-other.json`]: "{", [`${STATE}/cache.json`]: "" });
  await s.tool({ g: "A\n" });
  s.repo.sh(`: > ${STATE}/fold.json; printf 'rubbish\\n{"seq":' >> ${STATE}/log.jsonl`);
  const { stdout } = await startGuard(
    s.repo,
    "agent",
    `console.log((await guard.commit("m")).paths.join());`,
    { input: "" },
  ).finished;
  expect([stdout, s.repo.read(`${STATE}/records/id-other.json`)]).toEqual(["f,g\n", "{"]);
});

test("a full disk is a coded error before the action, and the next step works", async () => {
  const s = scene({ f: "f\n" });
  await s.tool({ f: "A\n" });
  s.repo.write({ g: "P\n" });
  const full = `
    import { syncBuiltinESMExports } from "node:module";
    fs.promises.writeFile = async () => { throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" }); };
    syncBuiltinESMExports();
    console.log(await guard.begin().catch((error) => error.code), await guard.track(() => console.log("ran")).catch((error) => error.code));`;
  expect((await startGuard(s.repo, "agent", full, { input: "" }).finished).stdout).toBe(
    "STATE_UNWRITABLE STATE_UNWRITABLE\n",
  );
  expect(await s.commit()).toEqual(["f"]);
});

test("after 30 days a turn is forgotten, but uncommitted lines keep their owners and no number is reused", async () => {
  const s = scene({ f: lines("a b c"), g: "g\n" });
  await s.agent({ g: "old\n" });
  await s.commit();
  await s.guard.checkpoint();
  s.repo.write({ f: lines("P b c") });
  await s.agent({ f: lines("P b A") });
  await s.guard.checkpoint();
  await s.agent({ undone: "undone\n" });
  await s.guard.undo();
  const turnsAfter = async (days: number): Promise<number[]> => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY_MS });
    await s.agent("true");
    return (await s.guard.history()).map(({ turn }) => turn);
  };
  expect(await turnsAfter(29)).toEqual([3, 2, 1]);
  expect(await s.guard.versions("undone")).toHaveLength(1);
  expect(await turnsAfter(2)).toEqual([2]);
  expect(readdirSync(s.repo.path(STATE, "contents"))).toHaveLength(2);
  await s.guard.checkpoint();
  expect([await s.guard.currentTurn(), await s.commit(), s.inHead("f")]).toEqual([5, ["f"], lines("a b A")]);
});
