import { gitShim, Repo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dieAt, runGuard, startGuard } from "./support/child.js";
import { lines, type Scene, scene, sceneIn } from "./support/scene.js";

async function prepare(): Promise<() => Scene> {
  const s = scene({ f: lines("a b c"), gone: "gone\n" });
  s.repo.sh("sed -i s/a/S/ f; git add f; sed -i s/c/U/ f");
  await s.agent("sed -i s/b/A/ f; rm gone; echo n > new");
  return () => {
    const copy = new Repo(tmpWorkspace());
    s.repo.sh(`cp -a . ${copy.dir}`);
    return sceneIn(copy);
  };
}

/** Kills `call` at each point in turn, until it gets through, and checks each wreck. */
async function atEveryPoint(call: string, check: (s: Scene) => Promise<void>): Promise<void> {
  const fresh = await prepare();
  for (let point = 1; ; point++) {
    const s = fresh();
    const { signal, stderr } = await startGuard(s.repo, "agent", dieAt(point) + call, { input: "" }).finished;
    expect(stderr).toBe("");
    await check(s);
    if (signal === null) return expect(point).toBeGreaterThan(5);
  }
}

async function expectRetryToWork(s: Scene): Promise<void> {
  expect(["committed", "nothing"]).toContain((await s.guard.commit("m")).status);
  expect(s.repo.git("log", "--format=", "--name-status")).toBe("M\tf\nD\tgone\nA\tnew\nA\tf\nA\tgone\n");
  expect([s.inHead("f"), s.inIndex("f"), s.repo.read("f")]).toEqual(["a A c", "S A c", "S A U"].map(lines));
  expect(s.repo.status()).toEqual(["MM f"]);
}

test("a commit that is killed at any point is whole or absent, and a retry works", {
  timeout: 600_000,
}, async () => {
  await atEveryPoint(`await guard.commit("m");`, expectRetryToWork);
});

test("an undo that is killed at any point can be finished, and then redone", {
  timeout: 600_000,
}, async () => {
  await atEveryPoint("await guard.undo();", async (s) => {
    await s.guard.undo();
    expect([s.repo.read("f"), s.repo.status()]).toEqual([lines("S b U"), ["MM f"]]);
    await s.guard.redo();
    await expectRetryToWork(s);
  });
});

test("a killed undo is redone though the person has saved since, whether or not it had written", {
  timeout: 600_000,
}, async () => {
  await atEveryPoint("await guard.undo();", async ({ repo, guard }) => {
    repo.write({ f: `${repo.read("f")}later\n` });
    await guard.redo({ turns: [1] });
    expect(repo.read("f")).toBe(lines("S A U later"));
    expect((await guard.blame("f")).map(({ owner }) => owner)).toEqual(["person", "agent", "person"]);
  });
});

test.each(["update-ref", "update-index"])("git's %s finishes although we die as it starts", async (verb) => {
  const s = (await prepare())();
  const shim = gitShim(`case "$GIT_INDEX_FILE $*" in " "*${verb}*)
    input=$(mktemp); cat > $input; kill -9 $(cat .git/pid); git "$@" < $input; rm $input; touch .git/finished; exit;; esac`);
  const script = `fs.writeFileSync(".git/pid", String(process.pid)); await guard.commit("m");`;
  await expect(runGuard(s.repo, "agent", script, { env: { PATH: shim.PATH } })).rejects.toThrow(
    "ended with null",
  );
  await waitFor("git to finish", () => s.repo.exists(".git/finished"));
  expect(s.inHead("f")).toBe(lines("a A c"));
  await s.tool({});
  expect(s.repo.status()).toEqual(["MM f"]);
  await expectRetryToWork(s);
});
