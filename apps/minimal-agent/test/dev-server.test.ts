import { isAlive, startModelServer, tmpRepo, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent, startAgent } from "./app.js";
import { talk } from "./terminal.js";

const SERVE = call("run_shell", {
  command:
    "echo $$ > .git/pid; echo listening; for i in $(seq 2000); do echo $i >> server.log; sleep 0.05; done",
  background: true,
});

test("it outlives its call, holds up no step, writes nothing of the agent's, and can be read and stopped", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const script = [
    SERVE,
    call("run_shell", { command: "sleep 0.3; echo two > a.txt" }),
    call("git_commit", { message: "Work" }),
    call("shell_output", { id: 1 }),
    call("shell_stop", { id: 1 }),
    call("run_shell", { command: "echo taken >&2; exit 4", background: true }),
    call("shell_output", { id: 2, wait_seconds: 60 }),
    call("shell_output", { id: 9 }),
  ];
  const alive: boolean[] = [];
  const server = await startModelServer(async ({ step }) => {
    if (step > 0)
      alive.push(
        isAlive(await waitFor("its start", () => repo.exists(".git/pid") && Number(repo.read(".git/pid")))),
      );
    return script[step] ?? { text: "Done." };
  });

  expect((await runAgent(["-p", "Serve", "--yes"], { cwd: repo.dir, env: server.env() })).exitCode).toBe(0);

  const results = server.requests.at(-1)?.results ?? [];
  expect(alive.slice(0, 5)).toEqual([true, true, true, true, false]);
  expect(results.join("\n").match(/^(listening|taken)$/gm)).toEqual(["listening", "taken"]);
  expect(results[3]).toContain("[background command 1: running]");
  expect(results[4]).toContain("[background command 1: stopped]");
  expect(results[6]).toContain("[background command 2: exit code 4]");
  expect(results[7]).toContain("There is no background command 9");
  expect(repo.git("show", "--name-only", "--format=")).toBe("a.txt\n");
});

test.each(["ends", "is killed"])("it ends when the agent %s", async (how) => {
  const repo = tmpRepo({ "a.txt": "" });
  const started = () => waitFor("its start", () => repo.exists(".git/pid") && Number(repo.read(".git/pid")));
  const server = await startModelServer(async ({ step }) => {
    if (step === 0) return SERVE;
    await started();
    if (how === "is killed") agent.child.kill("SIGKILL");
    return { text: "It runs." };
  });
  const agent = startAgent(["-p", "Serve", "--yes"], { cwd: repo.dir, env: server.env() });
  await agent.finished;
  const pid = await started();
  expect(await waitFor("its end", () => !isAlive(pid))).toBe(true);
});

test("/ps lists it, also after /new, shows its output and stops it", async () => {
  const { repo, enter, see } = await talk([SERVE, { text: "It runs." }], {}, ["--yes"]);
  await enter("Serve");
  await see("It runs.");
  await enter("/new");
  await enter("/ps");
  await see("1 (running): echo");
  await enter("/ps 1");
  await see("listening\r");
  await enter("/ps stop 1");
  await see("1 (stopped)");
  expect(isAlive(Number(repo.read(".git/pid")))).toBe(false);
});

test("what it writes during a command of unknown effect is not that command's", async () => {
  const repo = tmpRepo({
    "make.js": 'setTimeout(() => require("fs").writeFileSync("made.txt", "made"), 300);',
  });
  const script = [
    SERVE,
    call("run_shell", { command: "node make.js" }),
    call("git_commit", { message: "Work", claim: ["made.txt"] }),
  ];
  const server = await startModelServer(({ step }) => script[step] ?? { text: "Done." });
  await runAgent(["-p", "Serve", "--yes"], { cwd: repo.dir, env: server.env() });
  expect(repo.git("show", "--name-only", "--format=")).toBe("made.txt\n");
});
