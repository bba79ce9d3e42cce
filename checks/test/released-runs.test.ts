import { createHash } from "node:crypto";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BackgroundRuns, type RunInfo } from "@handrail/bg-isolation";
import {
  type Finished,
  onCleanUp,
  Repo,
  runProgram,
  startModelServer,
  tmpWorkspace,
  writeFiles,
} from "@handrail/testkit";
import { expect, test, vi } from "vitest";

/**
 * One repository and four state directories, as the first release's library, command, terminal agent and bot left
 * them, with what that release answered. One host was killed in mid-run.
 */
interface Fixture {
  files: Record<string, string | { base64: string }>;
  answers: {
    journals: Record<string, { runs: RunInfo[]; results: string[]; schedules: unknown[]; diffs: unknown[] }>;
    logs: Record<string, string>;
    agentSchedules: string;
  };
}

function unpack(): Fixture["answers"] & { root: string; repo: Repo } {
  const root = tmpWorkspace("released");
  const agent = createHash("sha256").update(join(root, "app/.minimal-agent")).digest("hex").slice(0, 16);
  const text = readFileSync(new URL("fixtures/released-runs.json", import.meta.url), "utf8");
  const { files, answers } = JSON.parse(
    text.replaceAll("<root>", root).replaceAll("<agent>", agent),
  ) as Fixture;
  for (const [path, content] of Object.entries(files)) {
    writeFiles(root, {
      [path]: typeof content === "string" ? content : Buffer.from(content.base64, "base64"),
    });
  }
  return { ...answers, root, repo: new Repo(join(root, "app")) };
}

async function runApp(root: string, cwd: string, bin: string, ...args: string[]): Promise<Finished> {
  const env = { ...(await startModelServer([])).env(), XDG_STATE_HOME: join(root, "state") };
  const file = fileURLToPath(new URL(`../../apps/${bin}.js`, import.meta.url));
  return runProgram(process.execPath, [file, ...args], { cwd, env });
}

const CLI = "cli/bin/handrail";
const AGENT = "minimal-agent/bin/minimal-agent";

test("the library gives the released answers for every journal", async () => {
  const { root, repo, journals } = unpack();
  for (const [stateDir, released] of Object.entries(journals)) {
    const runs = new BackgroundRuns({ cwd: repo.dir, stateDir: join(root, stateDir) });
    onCleanUp(() => runs.close());
    expect(await runs.list()).toMatchObject(released.runs);
    expect((await runs.results()).map(({ runId }) => runId)).toEqual(released.results);
    expect(await runs.schedules()).toMatchObject(released.schedules);
    expect(await Promise.all(released.runs.map(({ runId }) => runs.diff(runId)))).toEqual(released.diffs);
  }
});

test("the command prints and applies its released runs, and the agent has its schedule", async () => {
  const { root, repo, logs, agentSchedules } = unpack();
  for (const [runId, output] of Object.entries(logs)) {
    expect((await runApp(root, repo.dir, CLI, "logs", runId)).stdout).toBe(output);
    expect((await runApp(root, repo.dir, CLI, "apply", runId)).exitCode).toBe(0);
  }
  expect(repo.sh("cat a.txt cli.txt half.txt")).toBe("MINE\ntwo\nthree\ncli\nhalf\n");
  expect((await runApp(root, repo.dir, AGENT, "-p", "/schedule")).stdout).toBe(agentSchedules);
});

test("both apps list and apply the runs of all, also after the checkout is renamed", async () => {
  const { root, repo, journals } = unpack();
  const renamed = new Repo(join(root, "renamed"));
  renameSync(repo.dir, renamed.dir);
  const idsIn = (stateDir: string): string[] => journals[stateDir]?.runs.map(({ runId }) => runId) ?? [];
  // The bot makes its state directory known when it starts.
  vi.stubEnv("XDG_STATE_HOME", join(root, "state"));
  onCleanUp(() => vi.unstubAllEnvs());
  const bot = new BackgroundRuns({
    cwd: renamed.dir,
    stateDir: join(root, "bot"),
    shared: true,
    execute() {},
  });
  await bot.startScheduler().finally(() => bot.close());

  const listed = JSON.parse((await runApp(root, renamed.dir, CLI, "runs", "--json")).stdout) as RunInfo[];
  const kept = Object.values(journals).flatMap(({ runs }) => runs.filter(({ discarded }) => !discarded));
  expect(listed.map(({ runId }) => runId).reverse()).toEqual(kept.map(({ runId }) => runId));
  expect((await runApp(root, renamed.dir, AGENT, "-p", "/runs")).stdout.match(/^\w+/gm)).toEqual(
    kept.map(({ runId }) => runId),
  );
  await runApp(root, renamed.dir, CLI, "apply", ...idsIn("bot"));
  for (const runId of idsIn("state/handrail/cli/runs"))
    await runApp(root, renamed.dir, AGENT, "-p", `/apply ${runId}`);
  expect(renamed.sh("cat bot.txt cli.txt half.txt")).toBe("written\ncli\nhalf\n");
});
