import { readdirSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finish, HOLD, logOf, setUpPool, start } from "./support/pool.js";

test("a worker's result is saved, shown and applied as a local run's is", async () => {
  const pool = await setUpPool();
  const { repo } = pool;
  const { home } = await pool.worker();
  repo.write({ "a.txt": "mine\ntwo\nthree\n", ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n" });
  repo.sh("chmod +x .git/hooks/pre-push; git tag -a v1 -m v1; git config push.followTags true");
  const runs = pool.host();

  const task = `printf 'caf\\351\\n'; ${HOLD}; echo four >> a.txt; rm src/b.txt; echo "$RUN $META" > new.txt; mkdir built; touch built/x`;
  const runId = await start(runs, task, { meta: { n: 1 } });
  await waitFor("the log, while the run goes on", async () => (await logOf(runs, runId)) === "caf\xe9\n");
  expect(await pool.redis.ask("lrange", "bull:handrail:active", "0", "-1")).toBe(runId);
  expect(pool.refs()).toBe(`refs/handrail/queue/${runId}/start\n`);
  pool.release();

  expect(await runs.wait(runId)).toMatchObject({
    status: "completed",
    summary: "Done.",
    branch: `handrail/${runId}`,
  });
  expect(await logOf(runs, runId)).toContain("not saved: built/");
  expect(await runs.results()).toHaveLength(1);
  expect(await runs.diff(runId)).toMatchObject({ paths: ["a.txt", "new.txt", "src/b.txt"] });
  expect(await runs.apply(runId)).toMatchObject({ status: "applied" });
  expect([repo.read("a.txt"), repo.read("new.txt")]).toEqual([
    "mine\ntwo\nthree\nfour\n",
    `${runId} {"n":1}\n`,
  ]);
  await pool.expectNothingLeft(runId);
  expect(readdirSync(join(home, ".local/state/handrail/worker/attempts"))).toEqual([]);
  expect(pool.notices).toEqual([]);
});

test("the work of a run that fails comes back, with its commits and those that it left behind", async () => {
  const pool = await setUpPool();
  await pool.worker();
  const commit = (name: string) =>
    `touch ${name}; git add .; git -c user.name=W -c user.email=w@x commit -qm ${name}`;

  const run = await finish(
    pool.host(),
    `${commit("dropped")}; git reset -q --hard HEAD~; ${commit("kept")}; touch loose; exit 3`,
  );

  expect(run).toMatchObject({ status: "failed", error: "Exit code 3." });
  expect(pool.repo.git("diff", "--name-only", "HEAD", `${run.branch}`)).toBe("kept\nloose\n");
  expect(pool.repo.git("log", "--format=%s", `${run.branch}`)).toContain("\nkept\n");
  expect(pool.repo.git("log", "-1", "--format=%s", `${run.strayRef}`)).toBe("dropped\n");
  await pool.expectNothingLeft(run.runId);
});

test("a subfolder maps to the same one, the set-up runs only at the worker, and one clone serves every run", async () => {
  const pool = await setUpPool();
  const { home } = await pool.worker({ concurrency: 2 });
  pool.repo.git("config", "handrail.setup", 'echo "$HOME" >> "$SIGNS/setup"; touch made-by-setup');
  const runs = pool.host({}, pool.repo.path("src"));

  const ids = await Promise.all([
    start(runs, `${HOLD}; mv b.txt c.txt`),
    start(runs, `${HOLD}; test -e made-by-setup`),
  ]);
  await pool.holding(2);
  pool.release();

  expect(await Promise.all(ids.map((id) => runs.wait(id)))).toMatchObject([
    { status: "completed", canApply: true },
    { status: "completed", canApply: false },
  ]);
  expect(await runs.diff(ids[0])).toMatchObject({ paths: ["b.txt", "c.txt"] });
  expect(pool.read("setup")).toBe(`${home}\n${home}\n`);
  expect(readdirSync(join(home, ".local/state/handrail/worker/clones"))).toHaveLength(1);
});

test("a schedule fires onto the queue", async () => {
  const pool = await setUpPool();
  await pool.worker();
  const runs = pool.host();
  await runs.schedule({ task: "touch fired", when: { at: Date.now() } });
  await runs.startScheduler();

  const run = await waitFor("the result", async () => (await runs.results())[0]);

  expect(await runs.apply(run.runId)).toMatchObject({ paths: ["fired"] });
});

test("a remote that is a relative path, in a SHA-256 repository", async () => {
  const pool = await setUpPool();
  await pool.worker();
  pool.repo.sh(`git init -q --bare --object-format=sha256 "new remote"; git init -q --object-format=sha256 new;
    cd new; git commit -q --allow-empty -m first; git remote add origin "../new remote"`);

  expect(await finish(pool.host({}, pool.repo.path("new")), "touch x")).toMatchObject({
    status: "completed",
    canApply: true,
  });
});

test("what a run leaves in its worker's stash comes back", async () => {
  const pool = await setUpPool();
  await pool.worker();

  const run = await finish(pool.host(), "echo precious > a.txt; git stash -q");

  expect(pool.repo.git("show", `${run.strayRef}:a.txt`)).toBe("precious\n");
  await pool.expectNothingLeft(run.runId);
});
