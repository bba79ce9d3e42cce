import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { BackgroundRuns, type RunResult, type StartOptions } from "@handrail/bg-isolation";
import {
  cleanUp,
  isolateEnvironment,
  onCleanUp,
  startGitRemote,
  startProgram,
  startRedis,
  tmpRepo,
  tmpWorkspace,
  untilItSays,
  waitFor,
} from "@handrail/testkit";
import { expect, onTestFinished, vi } from "vitest";
import { type QueueExecutorOptions, queueExecutor, type WorkerOptions } from "../../src/index.js";

const fixture = (name: string): string => fileURLToPath(new URL(`../fixtures/${name}.mjs`, import.meta.url));

/** A person's checkout, a Redis and a remote, with the ways to start workers and runs on them. */
export async function setUpPool(redisOptions?: Parameters<typeof startRedis>[0]) {
  // Each test's servers end with it, and the clean-up takes the home folder too.
  isolateEnvironment();
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await cleanUp();
  });
  const [redis, remote] = await Promise.all([startRedis(redisOptions), startGitRemote()]);
  const repo = tmpRepo({ "a.txt": "one\ntwo\nthree\n", "src/b.txt": "b\n", ".gitignore": ".env\nbuilt/\n" });
  repo.git("remote", "add", "origin", remote.url);
  const [stateDir, signs] = [tmpWorkspace("state"), tmpWorkspace("signs")];
  const queue = { connection: redis.url, remote: "origin" };
  const notices: string[] = [];
  const read = (name: string): string =>
    existsSync(join(signs, name)) ? readFileSync(join(signs, name), "utf8") : "";
  const refs = (): string => remote.bare.git("for-each-ref", "--format=%(refname)");

  return {
    redis,
    remote,
    repo,
    stateDir,
    notices,
    refs,
    /** What tasks have written to `$SIGNS/name`. */
    read,
    /** Lets the tasks that are in {@link HOLD} go on. */
    release: () => writeFileSync(join(signs, "go"), ""),
    /** The process id of the shell that was the `count`th to reach {@link HOLD}. */
    holding: (count = 1) => waitFor("the task", () => Number(read("held").split("\n")[count - 1])),

    async worker(options: Partial<WorkerOptions> = {}, { home = tmpWorkspace("worker"), env = {} } = {}) {
      const json = JSON.stringify({ connection: redis.url, ...options });
      const program = startProgram(process.execPath, [fixture("worker"), json], {
        env: { HOME: home, SIGNS: signs, ...env },
      });
      await untilItSays(program, "Ready.");
      return { ...program, home };
    },

    host(options: Partial<QueueExecutorOptions> = {}, cwd = repo.dir) {
      const execute = queueExecutor({ ...queue, ...options });
      const runs = new BackgroundRuns({ cwd, stateDir, execute, onNotice: (line) => notices.push(line) });
      onCleanUp(() => runs.close());
      return runs;
    },

    /** A host in a process of its own, with one run. */
    async laptop(start: StartOptions, options: Partial<QueueExecutorOptions> = {}) {
      const json = JSON.stringify({ cwd: repo.dir, stateDir, queue: { ...queue, ...options }, start });
      const program = startProgram(process.execPath, [fixture("laptop"), json]);
      await untilItSays(program, "\n");
      const kill = () => program.child.kill("SIGKILL") && program.finished;
      return { ...program, kill, runId: program.output.stdout.slice(0, 12) };
    },

    async expectNothingLeft(runId: string) {
      expect(refs()).toBe("");
      expect(await redis.ask("keys", `*${runId}*`)).toBe("");
    },
  };
}

/** The part of a task that signs in, and then waits to be released. */
export const HOLD = 'echo $$ >> "$SIGNS/held"; until [ -e "$SIGNS/go" ]; do sleep 0.05; done';

/** Starts a run, which must succeed, and gives its id. */
export async function start(
  runs: BackgroundRuns,
  task: string,
  options: Partial<StartOptions> = {},
): Promise<string> {
  const started = await runs.start({ task, ...options });
  if (started.status === "failed") throw new Error(started.error);
  return started.runId;
}

/** A run from its start to its end. */
export async function finish(
  runs: BackgroundRuns,
  task: string,
  options?: Partial<StartOptions>,
): Promise<RunResult> {
  return (await runs.wait(await start(runs, task, options))) as RunResult;
}

export async function logOf(runs: BackgroundRuns, runId: string): Promise<string> {
  return (await buffer(runs.log(runId))).toString("latin1");
}
