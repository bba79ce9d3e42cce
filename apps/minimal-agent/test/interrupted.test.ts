import { isAlive, type Repo, startModelServer, tmpRepo, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, eventsOf, runAgent, startAgent } from "./app.js";

const HANG = "setsid sleep 100 & echo $! $$ > .git/pids.new; mv .git/pids.new .git/pids; sleep 100";

async function hangingProcesses(repo: Repo): Promise<number[]> {
  await waitFor("the command", () => repo.exists(".git/pids"));
  return repo.read(".git/pids").split(" ").map(Number);
}

test.each([
  ["SIGINT", 130, ["-p", "Go", "--yes"]],
  ["SIGTERM", 143, ["-p", "Go", "--yes"]],
  ["SIGINT", 130, ["repair", "--gate", HANG]],
] as const)("%s ends the whole tree and exits %i: %j", async (signal, exitCode, args) => {
  const repo = tmpRepo({ "a.txt": "" });
  const server = await startModelServer([call("run_shell", { command: HANG })]);
  const { child, finished } = startAgent([...args], { cwd: repo.dir, env: server.env() });
  const pids = await hangingProcesses(repo);
  child.kill(signal);
  expect((await finished).exitCode).toBe(exitCode);
  expect(pids.filter(isAlive)).toEqual([]);
});

test.each(["--continue", "--resume"])(
  "after kill -9 in a turn of three calls, %s runs nothing twice",
  async (flag) => {
    const repo = tmpRepo({ "a.txt": "" });
    const commands = ["echo first | tee -a log", `echo second >> log; ${HANG}`, "echo third >> log"];
    const server = await startModelServer([
      { calls: commands.map((command) => ({ name: "run_shell", input: { command } })) },
      { text: "Carrying on." },
    ]);
    const options = { cwd: repo.dir, env: server.env("anthropic") };
    const { child, finished } = startAgent(["-p", "Go", "--yes", "--json"], options);
    const pids = await hangingProcesses(repo);
    child.kill("SIGKILL");
    const id = String(eventsOf(await finished)[0]?.id);
    await waitFor("the tree to end", () => !pids.some(isAlive));

    const resumed = await runAgent(
      ["-p", "Go on", "--yes", flag, ...(flag === "--resume" ? [id] : [])],
      options,
    );
    expect(resumed).toMatchObject({ exitCode: 0, stdout: "Carrying on.\n" });
    const unknown = { text: expect.stringMatching(/interrupted.*unknown/is) };
    const results = server.requests[1]?.history.filter(({ kind }) => kind === "result");
    expect(results).toMatchObject([{ text: expect.stringContaining("first") }, unknown, unknown]);
    expect(repo.read("log")).toBe("first\nsecond\n");
  },
);

test("a conversation that another process has open can only be forked", async () => {
  const repo = tmpRepo({ "a.txt": "" });
  const server = await startModelServer([{ fault: "stall" }, { text: "In the copy." }]);
  const options = { cwd: repo.dir, env: server.env() };
  const first = startAgent(["-p", "The original", "--json"], options);
  await waitFor("the first request", () => server.requests.length > 0);

  expect(await runAgent(["-p", "Hi", "--continue"], options)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--fork"),
  });
  const fork = await runAgent(["-p", "Hi", "--continue", "--fork", "--json"], options);
  expect(fork.exitCode).toBe(0);
  expect(eventsOf(fork)[0]?.id).not.toBe(eventsOf(first.output)[0]?.id);
  expect(JSON.stringify(server.requests[1]?.history)).toContain("The original");
});
