import { readFileSync } from "node:fs";
import { BackgroundRuns } from "@handrail/bg-isolation";
import { Repo, tmpWorkspace } from "@handrail/testkit";
import { expect, test, vi } from "vitest";
import { queueExecutor } from "../src/index.js";
import { finish, HOLD, logOf, setUpPool, start } from "./support/pool.js";

const LOOK = 'cat a.txt notes.txt .env 2>/dev/null; echo "[$TOKEN]"; echo new > new.txt';

async function dirtyPool() {
  const pool = await setUpPool();
  pool.repo.commit("Include", { ".worktreeinclude": ".env\n" });
  pool.repo.write({ "a.txt": "PRIVATE edit\n", "notes.txt": "PRIVATE notes\n", ".env": "PRIVATE key\n" });
  vi.stubEnv("TOKEN", "PRIVATE token");
  const objects = () => pool.remote.bare.git("cat-file", "--batch-all-objects", "--batch");
  return { ...pool, objects };
}

test("edits, included files and variables stay at home, even with carryUncommitted", async () => {
  const pool = await dirtyPool();
  await pool.worker();
  const runs = pool.host();

  const runId = await start(runs, `${LOOK}; ${HOLD}`, { carryUncommitted: true });
  const job = await pool.redis.ask("hget", `bull:handrail:${runId}`, "data");
  pool.release();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed", unseen: ["a.txt", "notes.txt"] });
  expect(await logOf(runs, runId)).toBe("one\ntwo\nthree\n[]\n");
  expect(JSON.parse(job)).toMatchObject({ files: [] });
  expect(job + pool.objects()).not.toContain("PRIVATE");
});

test("each goes when its option says so, and none becomes the run's work", async () => {
  const pool = await dirtyPool();
  await pool.worker();
  const runs = pool.host({ sendUncommitted: true, sendIncluded: true, sendEnv: ["TOKEN"] });

  const { runId, branch = "" } = await finish(runs, LOOK);

  expect(await logOf(runs, runId)).toBe("PRIVATE edit\nPRIVATE notes\nPRIVATE key\n[PRIVATE token]\n");
  expect(pool.repo.git("diff", "--name-only", "HEAD", branch)).toBe("new.txt\n");
  expect(pool.repo.git("log", "-p", branch)).not.toContain("PRIVATE");
  expect(pool.objects()).not.toMatch(/PRIVATE (key|token)/);
  await pool.expectNothingLeft(runId);
});

test("what cannot be sent fails the start", async () => {
  const pool = await dirtyPool();
  pool.repo.write({ ".env": "x".repeat(1024 * 1024 + 1) });
  const errorOf = async (options: object) =>
    ((await pool.host(options).start({ task: "true" })) as { error: string }).error;

  expect(await errorOf({ sendIncluded: true })).toContain("With .env, the included files are over the 1 MiB");
  expect(await errorOf({ sendEnv: ["NO_SUCH"] })).toContain("Cannot send the variable NO_SUCH");
  expect(pool.objects()).toBe("");
});

test("an executor inside another function still sends no edits", async () => {
  const pool = await dirtyPool();
  await pool.worker();
  const inner = queueExecutor({ connection: pool.redis.url, remote: "origin" });
  const runs = new BackgroundRuns({
    cwd: pool.repo.dir,
    stateDir: pool.stateDir,
    execute: (run) => inner(run),
  });

  expect(await finish(runs, "true")).toMatchObject({
    status: "failed",
    error: expect.stringContaining("sendUncommitted"),
  });
  expect(await finish(runs, "touch x", { carryUncommitted: false })).toMatchObject({
    status: "completed",
    canApply: true,
  });
  expect(pool.objects()).not.toContain("PRIVATE");
});

test("TLS and a password, which is in no file, message or child's environment", async () => {
  const password = "s3cret/p@ss word";
  const pool = await setUpPool({ password, tls: true });
  const url = pool.redis.url.replace("//", `//:${encodeURIComponent(password)}@`);
  const env = {
    HANDRAIL_QUEUE_PASSWORD: password,
    REDIS_URL: url,
    NODE_EXTRA_CA_CERTS: pool.redis.certificate,
  };
  const worker = await pool.worker({}, { home: tmpWorkspace("worker"), env });
  const tls = { ca: readFileSync(pool.redis.certificate) };
  const runs = pool.host({ connection: { url, tls } });

  const { runId, status } = await finish(runs, 'env; grep -r "s3[c]ret" "$HOME"; true');
  const refused = await pool
    .host({ connection: { url: url.replace("s3cret", "s3cret-not"), tls } })
    .start({ task: "true" });
  const untrusted = await pool.host({ connection: url }).start({ task: "true" });

  expect(status).toBe("completed");
  expect(await logOf(runs, runId)).toContain("NODE_EXTRA_CA_CERTS=");
  expect(refused).toMatchObject({ error: expect.stringContaining("WRONGPASS") });
  expect(untrusted).toMatchObject({ error: expect.stringMatching(/self.signed certificate/) });
  const files = new Repo(pool.stateDir).sh("find . -type f -exec cat {} +");
  expect(JSON.stringify([files, refused, untrusted, worker.output])).not.toContain("s3cret");
});

test("a worker serves only its remotes, however they are spelt, and only its pool", async () => {
  const pool = await setUpPool();
  await pool.worker({ remotes: [`${pool.remote.url}/`], name: "ours" });

  const served = await finish(pool.host({ name: "ours" }), "true");
  const other = await finish(
    pool.host({ name: "ours", remote: pool.remote.bare.dir }),
    'touch "$SIGNS/ran"; echo x > "$SIGNS/ran"',
  );
  await start(pool.host(), "true");

  expect(served.status).toBe("completed");
  expect(other).toMatchObject({
    status: "failed",
    error: expect.stringContaining("does not serve the remote"),
  });
  expect(pool.read("ran")).toBe("");
  expect(pool.notices).toEqual([expect.stringContaining('No worker is on the queue "handrail"')]);
});
