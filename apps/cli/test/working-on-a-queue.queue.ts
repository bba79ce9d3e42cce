import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { lockHolder } from "@handrail/durable-file";
import {
  isAlive,
  Repo,
  runProgram,
  startGitRemote,
  startModelServer,
  startProgram,
  startRedis,
  tmpWorkspace,
  untilItSays,
  waitFor,
  writeFiles,
} from "@handrail/testkit";
import { beforeAll, expect, test } from "vitest";
import { BIN, dirtyRepo, handrail, pathWith } from "./handrail.js";

const AGENT = fileURLToPath(new URL("../../minimal-agent/bin/minimal-agent.js", import.meta.url));
/** The deadline is the life limit of the process that `bg` leaves behind. */
const BG = ["bg", "--timeout", "100s", "--queue"];
const PASSWORD = "s3cret-word";

const redis = await startRedis({ password: PASSWORD, tls: true });
const remote = await startGitRemote();
const url = redis.url.replace("//", `//:${PASSWORD}@`);
const trust = { NODE_EXTRA_CA_CERTS: redis.certificate };
const model = await startModelServer([
  { calls: [{ name: "write_file", input: { path: "poem.txt", content: "A poem\n" } }] },
  { text: "I wrote the poem." },
]);
const workerEnv = {
  ...trust,
  ...model.env(),
  HOME: tmpWorkspace("worker"),
  PATH: pathWith("minimal-agent", `exec "${process.execPath}" "${AGENT}" "$@"`),
};
const worker = startProgram(process.execPath, [BIN, "worker", "--queue", url, "--remote", remote.url], {
  env: { ...workerEnv, COPY: url },
  lifeMs: 600_000,
});
beforeAll(() => untilItSays(worker, "Working for"));

function laptop() {
  const repo = dirtyRepo();
  repo.git("remote", "add", "origin", remote.url);
  const state = tmpWorkspace("state");
  const env = { ...trust, XDG_STATE_HOME: state };
  const run = (args: string[], more = {}) => handrail(repo.dir, args, { env: { ...env, ...more } });
  const stored = () => new Repo(state).sh("find . -type f -exec cat {} +");
  return { repo, env, run, stored };
}

/** The process that holds the one lease in a state folder. */
async function hostOf(state: string): Promise<number> {
  const hosts = join(state, "handrail/cli/runs/background/hosts");
  const [lock = ""] = readdirSync(hosts);
  return Number((await lockHolder(join(hosts, basename(lock, ".lock"))))?.owner?.pid);
}

const idIn = (text: string): string => /\b[\da-f]{12}\b/.exec(text)?.[0] ?? text;

test("bg --queue, logs and apply, with the password nowhere", async () => {
  const { repo, run, stored } = laptop();

  const start = await run(
    [...BG, url, "--remote", "origin", "--send-env", "SENT", "--", "sh", "-c", "env; echo four >> app.txt"],
    { SENT: "yes", KEPT: "no" },
  );
  const id = idIn(start.stdout);
  const logs = await run(["logs", "--follow", id]);

  expect(start.stdout).toContain(
    `Started ${id} on the queue.\nIt does not see these as you have them:\n  app.txt`,
  );
  expect(logs).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`HANDRAIL_RUN=${id}\n`) });
  expect(logs.stdout.match(/^(SENT|KEPT)=.*/gm)).toEqual(["SENT=yes"]);
  expect((await run(["apply", id])).exitCode).toBe(0);
  expect(repo.read("app.txt")).toBe("ONE\ntwo\nthree\nfour\n");
  const processList = readFileSync(`/proc/${worker.child.pid}/cmdline`, "utf8");
  expect(JSON.stringify([start, stored(), worker.output, processList])).not.toContain(PASSWORD);
  expect(remote.bare.git("for-each-ref")).toBe("");
});

test.each(["resume", "cancel"])("%s reaches a run whose host was killed", async (verb) => {
  const { run, env } = laptop();
  const signs = tmpWorkspace("signs");
  const secret = { HANDRAIL_QUEUE_PASSWORD: PASSWORD };
  const task = `touch made; echo began; until [ -e ${signs}/go ]; do sleep 0.05; done`;
  const id = idIn(
    (await run([...BG, redis.url, "--remote", "origin", "--", "sh", "-c", task], secret)).stdout,
  );
  await waitFor("the task", async () => (await run(["logs", id])).stdout.includes("began"));
  const host = await hostOf(env.XDG_STATE_HOME);
  expect(readFileSync(`/proc/${host}/cmdline`, "utf8")).toContain("host-run");
  expect(readFileSync(`/proc/${host}/environ`, "utf8")).not.toContain(PASSWORD);

  process.kill(host, "SIGKILL");
  await waitFor("the host's end", () => !isAlive(host));

  expect((await run(["runs"])).stdout).toContain(`handrail resume ${id}`);
  expect(await run(["resume", id])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("HANDRAIL_QUEUE_PASSWORD"),
  });
  expect(await run([verb, id], secret)).toMatchObject({ exitCode: 0 });
  writeFiles(signs, { go: "" });
  expect((await run(["logs", "--follow", id])).exitCode).toBe(verb === "resume" ? 0 : 1);
  expect((await run(["apply", "--dry-run", id])).stdout).toContain("made");
  expect(remote.bare.git("for-each-ref")).toBe("");
});

test("a queue with no worker, and a remote that is not there", async () => {
  const { run } = laptop();

  const waiting = await run([...BG, url, "--remote", "origin", "--pool", "empty", "--", "true"]);
  const failed = await run([...BG, url, "--remote", "nowhere", "--", "true"]);

  expect(waiting).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('No worker is on the queue "empty"'),
  });
  expect((await run(["cancel", idIn(waiting.stdout)])).exitCode).toBe(0);
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Cannot push to the remote") });
});

test("an app's /bg goes to the queue by a setting, where the worker's model does it", async () => {
  const { repo, env, run } = laptop();
  const own = await startModelServer([]);
  const settings = { ...env, ...own.env(), HANDRAIL_QUEUE: url, HANDRAIL_QUEUE_REMOTE: "origin" };

  const { stdout, stderr } = await runProgram(process.execPath, [AGENT, "-p", "/bg Write a poem"], {
    cwd: repo.dir,
    env: settings,
  });

  expect(stdout + stderr).toMatch(/on the queue.*completed: Write a poem\nI wrote the poem\./s);
  expect((await run(["apply", idIn(stdout)])).exitCode).toBe(0);
  expect(own.requests).toEqual([]);
  expect(repo.read("poem.txt")).toBe("A poem\n");
});
