import { execFile } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { BackgroundRuns, type RunResult } from "@handrail/bg-isolation";
import { queueExecutor } from "@handrail/bg-queue";
import {
  type Repo,
  type RunningProgram,
  runProgram,
  startGitRemote,
  startProgram,
  startRedis,
  tmpRepo,
  tmpWorkspace,
  untilItSays,
} from "@handrail/testkit";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const BIN = fileURLToPath(new URL("../../../apps/cli/bin/handrail.js", import.meta.url));
const WORKERS = 4;
const KILL_EVERY_MS = 4000;
/** How many runs are on their way at once. */
const IN_FLIGHT = 8;
const FILES = 1000;

export const suite: Suite = async function* (scale) {
  if ((await runProgram("sh", ["-c", "command -v redis-server"])).exitCode !== 0) {
    console.log("\nSkipped: redis-server is not on the PATH.");
    return;
  }
  const [redis, remote] = await Promise.all([startRedis(), startGitRemote()]);
  const homes = Array.from({ length: WORKERS }, () => tmpWorkspace("worker"));
  const launch = (home: string): RunningProgram =>
    startProgram(process.execPath, [BIN, "worker", "--queue", redis.url, "--lock", "6s"], {
      env: { HOME: home },
      lifeMs: 30 * 60_000,
    });
  const workers = homes.map(launch);
  await Promise.all(workers.map((worker) => untilItSays(worker, "Working for")));
  const execute = queueExecutor({ connection: redis.url, remote: remote.url, retries: 20 });
  const hostIn = ({ dir }: Repo) =>
    new BackgroundRuns({ cwd: dir, stateDir: tmpWorkspace("state"), execute });

  const project = tmpRepo(
    Object.fromEntries(Array.from({ length: FILES }, (_, n) => [`${n % 30}/${n}.txt`, `${n}\n`])),
  );
  project.git("push", "-q", remote.url, "main");
  yield await addedCost(project, hostIn(project));

  let kills = 0;
  const killer = setInterval(() => {
    const index = kills++ % WORKERS;
    workers[index]?.child.kill("SIGKILL");
    workers[index] = launch(homes[index] ?? "");
  }, KILL_EVERY_MS);
  const [count, repo] = [scaled(200, scale), tmpRepo({ "README.md": "A project\n" })];
  const runs = hostIn(repo);
  const took = await time(() => runAll(runs, count)).finally(() => clearInterval(killer));

  const ended = await runs.results();
  for (const { runId } of ended) await runs.apply(runId);
  const lines = Array.from({ length: count }, (_, n) =>
    repo.exists(`${n}.txt`) ? repo.read(`${n}.txt`).split("\n").length - 1 : 0,
  );
  let retried = 0;
  for (const { runId } of ended)
    retried += Number(String(await buffer(runs.log(runId))).includes("This is attempt"));
  const size = `${sizeOf(count, "runs")}, ${WORKERS} workers, ${kills} kills`;
  const tally = (name: string, ours: number, target?: Row["target"]): Row => ({
    name,
    size,
    unit: "count",
    ours,
    target,
  });
  yield tally("runs completed", ended.filter(({ status }) => status === "completed").length, {
    atLeast: count,
  });
  yield tally("runs tried again", retried);
  yield tally("runs lost", lines.filter((n) => n === 0).length, { atMost: 0 });
  yield tally("runs applied twice", lines.filter((n) => n > 1).length, { atMost: 0 });
  yield tally(
    "refs left on the remote",
    remote.bare.git("for-each-ref", "refs/handrail").split("\n").length - 1,
    { atMost: 0 },
  );
  yield { name: "all runs, start to end", size, unit: "ms", ours: took };
};

/** Each run appends one line to a file of its own. Work that is taken twice shows as two lines. */
async function runAll(runs: BackgroundRuns, count: number): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    for (let n = next++; n < count; n = next++) await runOne(runs, `echo done >> ${n}.txt; sleep 0.3`);
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
}

async function addedCost(project: Repo, queued: BackgroundRuns): Promise<Row> {
  const local = new BackgroundRuns({
    cwd: project.dir,
    stateDir: tmpWorkspace("state"),
    execute: ({ task, cwd }) => promisify(execFile)("sh", ["-c", task], { cwd }),
  });
  const once = (runs: BackgroundRuns) => () =>
    time(async () => {
      const { status, error } = await runOne(runs, "echo more >> 0/0.txt");
      if (status !== "completed") throw new Error(error);
    });
  // Enough rounds that most find a worker whose clone is warm.
  const took = await medians(15, { local: once(local), queued: once(queued) });
  const baseline = { name: "a local run", value: took.local };
  return {
    name: "a run on the queue, start to saved",
    size: sizeOf(FILES, "files"),
    unit: "ms",
    ours: took.queued,
    baseline,
  };
}

async function runOne(runs: BackgroundRuns, task: string): Promise<RunResult> {
  const started = await runs.start({ task, meta: { command: ["sh", "-c", task] } });
  if (started.status === "failed") throw new Error(started.error);
  return (await runs.wait(started.runId)) as RunResult;
}
