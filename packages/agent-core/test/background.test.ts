import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import {
  type ModelReply,
  type ModelRequest,
  onCleanUp,
  tmpRepo,
  tmpWorkspace,
  waitFor,
} from "@handrail/testkit";
import { expect, test, vi } from "vitest";
import { call, startAgent } from "./start-agent.js";

const isSubagent = ({ tools }: ModelRequest) => !tools.includes("subagent");
const lastLine = (text: string) => text.split("\n").at(-1);

/** The sub-agent runs its task as a shell command and reports the result. The main agent plays `replies`. */
function script(...replies: (ModelReply | ((request: ModelRequest) => ModelReply))[]) {
  return (request: ModelRequest): ModelReply => {
    if (!isSubagent(request)) {
      const reply = replies.shift() ?? {};
      return typeof reply === "function" ? reply(request) : reply;
    }
    return request.step === 0
      ? call("run_shell", { command: lastLine(request.prompt) })
      : { text: `Report: ${request.results[0]}` };
  };
}

function dirtyRepo() {
  const repo = tmpRepo({ "a.txt": "one\ntwo\n" });
  repo.write({ "a.txt": "PERSON\ntwo\n" });
  return repo;
}

test("the model starts a run, waits for it, applies it and commits only that", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(
    script(
      call("subagent", { task: "echo three >> a.txt" }),
      call("fleet_results", { wait: true }),
      ({ results }) => call("apply_run", { runId: /run (\S+) completed/.exec(results[1])?.[1] }),
      call("git_commit", { message: "Add three" }),
    ),
    { workspace: repo.dir },
  );

  expect(await app.send("Go")).toMatchObject({ status: "done", changed: ["a.txt"] });

  expect(app.asked).toMatchObject([{ kind: "unattended" }]);
  expect(repo.git("show", "HEAD:a.txt")).toBe("one\ntwo\nthree\n");
  expect(repo.read("a.txt")).toBe("PERSON\ntwo\nthree\n");
  expect(repo.status()).toEqual([" M a.txt"]);
});

test("a finished run is announced once, and /apply, /undo and /discard act on it", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(script(), { workspace: repo.dir });
  await app.command("/bg echo new > b.txt");
  const [{ runId }] = await app.agent.waitForRuns();

  await app.send("One");
  expect(app.lastRequest().prompt).toContain(`run ${runId} completed`);
  await app.send("Two");
  expect(JSON.stringify(app.lastRequest().history).split(`run ${runId} completed`)).toHaveLength(2);

  expect(app.reports).toMatchObject([{ runId, canApply: true }]);
  expect((await app.command("/runs")).text).toMatch(/completed, ready to \/apply/);
  expect((await app.command(`/diff ${runId}`)).diff).toContain("+new");
  await app.command(`/apply ${runId}`);
  expect(repo.read("b.txt")).toBe("new\n");
  await app.command("/undo");
  await app.command(`/discard ${runId}`);
  expect([repo.status(), repo.git("branch")]).toEqual([[" M a.txt"], "* main\n"]);
});

test("a sub-agent has the project's packages or its set-up, is told what it lacks, and leaves a log", async () => {
  const repo = tmpRepo({ ".gitignore": "node_modules\n.env\n" });
  repo.write({ "node_modules/mocha": "installed\n", ".env": "KEY=1\n" });
  vi.stubEnv("AI_API_KEY", "sk-of-the-person");
  onCleanUp(() => vi.unstubAllEnvs());
  const app = await startAgent(script(), { workspace: repo.dir });

  await app.command("/bg cat node_modules/mocha");
  const [{ runId }] = await app.agent.waitForRuns();
  expect(app.lastRequest().prompt).toMatch(new RegExp(`commit ${repo.head()}.* lacks .*\\.env`));
  expect((await app.command(`/logs ${runId}`)).text).toMatch(
    /^> run_shell cat .*\n {2}installed\n.*Report: /s,
  );

  await app.command(`/bg --setup 'echo "key=$AI_API_KEY." > made' cat made node_modules/mocha`);
  expect((await app.agent.waitForRuns())[1].text).toMatch(/key=\.\n.*No such file/s);
});

test("/apply offers markers only in a way that works", async () => {
  const repo = tmpRepo({ a: "a\n", gone: "gone\n" });
  const app = await startAgent(script(), { workspace: repo.dir });
  await app.command("/bg echo run > a; rm gone");
  const [{ runId }] = await app.agent.waitForRuns();

  repo.write({ gone: "mine\n" });
  expect((await app.command(`/apply ${runId}`)).text).not.toContain("--markers");
  repo.write({ a: "mine\n" });
  expect((await app.command(`/apply ${runId}`)).text).toContain("--markers --skip-conflicts");
});

test("/apply shows a conflict's lines and gets past it, and /discard clears applied runs away", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(script(), { workspace: repo.dir });
  await app.command("/bg sed -i s/two/theirs/ a.txt");
  const [{ runId }] = await app.agent.waitForRuns();
  repo.write({ "a.txt": "PERSON\nmine\n" });

  expect((await app.command(`/apply ${runId}`)).text).toMatch(
    /you \| mine\n +run \| theirs\n.*--skip-conflicts/,
  );
  expect((await app.command(`/apply ${runId} --marker`)).text).toMatch(/no option --marker\./);
  expect((await app.command(`/apply —markers ${runId}`)).text).toContain("markers to resolve are in a.txt");
  expect((await app.command("/commit Too soon")).text).toMatch(
    /Nothing was committed.*markers at a.txt:\d\./,
  );
  expect((await app.command("/discard --applied")).text).toBe("Discarded 1 applied run.");
  await app.command("/undo");
  expect([repo.read("a.txt"), repo.git("branch")]).toEqual(["PERSON\nmine\n", "* main\n"]);
});

/** Makes git hang when it checks `a.txt` out, and gives a signal that aborts once it does. */
function stopAtCheckout(repo: ReturnType<typeof tmpRepo>): AbortSignal {
  const mark = join(tmpWorkspace(), "reached");
  repo.write({ ".git/info/attributes": "a.txt filter=slow\n" });
  repo.git("config", "filter.slow.smudge", `touch '${mark}'; sleep 300`);
  const stop = new AbortController();
  void waitFor("the mark", () => existsSync(mark)).then(() => stop.abort());
  return stop.signal;
}

test("stopping /bg or the subagent tool does not wait for a slow checkout, and leaves no run", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(script(call("subagent", { task: "true" })), { workspace: repo.dir });

  expect((await app.command("/bg true", { signal: stopAtCheckout(repo) })).text).toBe("/bg was stopped.");
  expect((await app.send("Go", { signal: stopAtCheckout(repo) })).status).toBe("aborted");

  expect((await app.command("/runs")).text).toBe("There are no background runs.");
  expect(repo.git("branch")).toBe("* main\n");
});

test("stopping /apply or the apply_run tool changes no file", async () => {
  const repo = dirtyRepo();
  let runId = "";
  const app = await startAgent(
    script(() => call("apply_run", { runId })),
    { workspace: repo.dir },
  );
  await app.command("/bg echo three >> a.txt");
  [{ runId }] = await app.agent.waitForRuns();

  const stopped = await app.command(`/apply ${runId}`, { signal: stopAtCheckout(repo) });
  expect(stopped.text).toBe("/apply was stopped.");
  expect((await app.send("Go", { signal: stopAtCheckout(repo) })).status).toBe("aborted");

  expect(repo.read("a.txt")).toBe("PERSON\ntwo\n");
});

test("a sub-agent in a worktree cannot reset the person's checkout", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(script(), { workspace: repo.dir });

  await app.command(`/bg git -C ${repo.dir} reset --hard`);
  const [report] = await app.agent.waitForRuns();

  expect(report.text).toContain("git worktree add");
  expect(repo.read("a.txt")).toBe("PERSON\ntwo\n");
});

test("a run in place records its edits under its own id", async () => {
  const repo = dirtyRepo();
  const app = await startAgent(script(), { workspace: repo.dir });
  await app.command("/bg --isolation none echo new > b.txt");
  const [{ text }] = await app.agent.waitForRuns();

  expect((await app.command("/diff")).diff).toBeUndefined();
  await app.command(text.slice(text.indexOf("/resume run-")));
  expect((await app.command("/diff")).diff).toContain("+new");
});

test("a start that fails is an error result in that call, and nothing later", async () => {
  const app = await startAgent(script(call("subagent", { task: "true" })), { workspace: tmpRepo().dir });

  await app.send("Go");

  expect(app.lastRequest().results[0]).toContain('isolation: "none"');
  expect(app.events.at(-1)).toMatchObject({ result: { status: "error" } });
  expect([await app.agent.waitForRuns(), app.reports]).toEqual([[], []]);
});

test("a refused start starts nothing", async () => {
  const app = await startAgent(script(call("subagent", { task: "true", schedule: { everyMs: 60_000 } })));

  await app.send("Go", { approve: async () => ({ status: "denied", reason: "Not today" }) });

  expect(app.lastRequest().results[0]).toContain("Not today");
  expect((await app.command("/schedule")).text).toMatch(/no schedules/);
});

test("a run whose model fails is a failed run", async () => {
  const app = await startAgent(() => ({ status: 401, message: "No" }));

  await app.command("/bg Anything");

  expect(await app.agent.waitForRuns()).toMatchObject([
    { status: "failed", text: expect.stringContaining("rejected the key") },
  ]);
});

test("a run that the program's end interrupted is reported at the next start, and resumes", async () => {
  const repo = dirtyRepo();
  const first = await startAgent(
    ({ step }) =>
      step === 0 ? call("write_file", { path: "b.txt", content: "half\n" }) : { fault: "stall" },
    { workspace: repo.dir },
  );
  await first.command("/bg Write b.txt");
  await waitFor("the run's edit", () => first.server.requests.length === 2);
  await first.agent.close();

  const second = await startAgent([call("run_shell", { command: "echo whole >> b.txt" }), {}], {
    workspace: repo.dir,
  });
  await second.agent.startScheduler();
  const [{ runId, text }] = second.reports;
  expect(text).toContain(`/runs resume ${runId}`);
  await second.command(`/runs resume ${runId}`);
  expect(await second.agent.waitForRuns()).toMatchObject([{ runId, status: "completed" }]);

  expect((await second.command(`/diff ${runId}`)).diff).toContain("+half\n+whole");
});

test("a schedule fires, is listed and can be cancelled", async () => {
  const app = await startAgent(script());
  await app.agent.startScheduler();

  expect(await app.command('/schedule cron "61 * * * *" true')).toMatchObject({ status: "error" });
  const { text } = await app.command("/schedule --tz Asia/Tokyo every 1s echo tick");
  await waitFor("a fire", () => app.reports.some((report) => report.text.includes("Report: ")));

  expect((await app.command("/schedule")).text).toMatch(/every 1s, .*Asia\/Tokyo {2}echo tick/);
  expect(await app.command(`/schedule cancel ${text.split(" ")[1]}`)).toMatchObject({ status: "ok" });
  expect((await app.command("/schedule")).text).toMatch(/no schedules/);
});

test("schedules and unheard results are still there after the checkout is renamed", async () => {
  const repo = dirtyRepo();
  const first = await startAgent(script(), { workspace: repo.dir });
  await first.command("/schedule every 1h Later");
  await first.command("/bg echo new > b.txt");
  const [{ runId }] = await first.agent.waitForRuns();
  await first.agent.close();
  const workspace = join(tmpWorkspace(), "renamed");
  renameSync(repo.dir, workspace);

  const second = await startAgent(script(), { workspace });
  await second.agent.startScheduler();

  expect([second.reports, second.notices]).toMatchObject([
    [{ runId }],
    [expect.stringContaining("1 schedule")],
  ]);
  expect((await second.command(`/apply ${runId}`)).text).toContain("Applied to b.txt");
});

test("/apply says so when /undo cannot cover what a run changed outside the workspace", async () => {
  const repo = tmpRepo({ top: "", "sub/b": "" });
  const app = await startAgent(script(), { workspace: repo.path("sub") });
  await app.command("/bg echo new | tee b ../top");
  const [{ runId }] = await app.agent.waitForRuns();

  expect((await app.command(`/apply ${runId}`)).text).toContain("cover only b:");
  expect(repo.read("top")).toBe("new\n");
});
