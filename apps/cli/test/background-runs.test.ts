import { isAlive, onCleanUp, Repo, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, dirtyRepo, handrail, handrailJson, onTerminal, PERSONS_WORK } from "./handrail.js";

async function start(cwd: string, script: string, ...flags: string[]): Promise<string> {
  const result = await handrailJson<{ runId: string }>(
    cwd,
    "bg",
    "--timeout",
    "100",
    ...flags,
    "--",
    "sh",
    "-c",
    script,
  );
  expect(result).toMatchObject({ status: "started" });
  return result.runId;
}

const follow = (cwd: string, runId: string) => handrail(cwd, ["logs", "--follow", runId]);
const until = (path: string) => `until [ -e "${path}" ]; do sleep 0.05; done`;

test("a run works beside the checkout, and its change is applied, committed and discarded", async () => {
  const repo = dirtyRepo();
  const runId = await start(repo.dir, "head -1 app.txt; sed -i s/three/THREE/ app.txt");

  expect(await follow(repo.dir, runId)).toMatchObject({ exitCode: 0, stdout: "ONE\n" });
  expect(repo.read("app.txt")).toBe("ONE\ntwo\nthree\n");
  expect((await handrail(repo.path("sub"), ["runs"])).stdout).toContain(`${runId}  completed, has changes`);
  expect((await handrail(repo.dir, ["apply", "--dry-run", runId])).stdout).toContain("+THREE");

  expect(await handrailJson(repo.dir, "apply", runId.slice(0, -1))).toMatchObject({ paths: ["app.txt"] });
  expect(await handrailJson(repo.dir, "commit", "-m", "Shout")).toMatchObject({
    id: runId,
    status: "committed",
  });
  expect(repo.git("show", "HEAD:app.txt")).toBe("one\ntwo\nTHREE\n");

  expect(await handrailJson(repo.dir, "discard", runId)).toMatchObject({ status: "discarded" });
  expect([repo.status(), repo.git("branch")]).toEqual([PERSONS_WORK, "* main\n"]);
  expect(await handrailJson(repo.dir, "runs")).toEqual([]);
});

test("a run outlives the terminal that started it", async () => {
  const [repo, outside] = [dirtyRepo(), new Repo(tmpWorkspace())];
  const args = ["bg", "--timeout", "100", "--", "sh", "-c", `${until(outside.path("go"))}; echo late`];

  const { stdout } = await onTerminal(repo.dir, args).finished;
  const runId = /Started (\S+)/.exec(stdout)?.[1] ?? "";
  expect(await handrailJson(repo.dir, "runs")).toMatchObject([{ runId, status: "running" }]);
  expect(await handrailJson(repo.dir, "discard", runId)).toMatchObject({ status: "refused" });
  outside.write({ go: "" });

  expect(await follow(repo.dir, runId)).toMatchObject({ exitCode: 0, stdout: "late\n" });
});

test.each([
  ["a missing command", () => dirtyRepo().dir, ["--", "no-such-agent"], /not found/],
  ["a failing set-up", () => dirtyRepo().dir, ["--setup", "echo no luck; false", "--", "true"], /no luck/],
  [
    "a worktree outside a repository",
    tmpWorkspace,
    ["--isolation", "worktree", "--", "true"],
    /--isolation none/,
  ],
  ["a repository with no commit", () => tmpRepo().dir, ["--", "true"], /--isolation none/],
])("%s is an error of the call itself", async (_, makeFolder, args, reason) => {
  const cwd = makeFolder();

  expect(await handrail(cwd, ["bg", ...args])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(reason),
  });
  expect(await handrailJson(cwd, "runs")).toEqual([]);
});

test("outside a repository it runs in place and says so, and a failure shows", async () => {
  const folder = new Repo(tmpWorkspace());

  const { stdout } = await handrail(folder.dir, [
    "bg",
    "--",
    "sh",
    "-c",
    "touch made; echo oops >&2; exit 3",
  ]);

  expect(stdout).toContain("not isolated");
  expect(await follow(folder.dir, /Started (\S+)/.exec(stdout)?.[1] ?? "")).toMatchObject({
    exitCode: 1,
    stdout: "oops\n",
    stderr: expect.stringContaining("exited with 3"),
  });
  expect(folder.exists("made")).toBe(true);
});

/** Starts a run that edits a file and then stays, and returns the pids of its command and its host. */
async function startLingering(repo: Repo): Promise<{ runId: string; command: number; host: number }> {
  const runId = await start(repo.dir, "echo half > half; echo $$ $PPID; exec sleep 100");
  onCleanUp(() => handrail(repo.dir, ["cancel", runId]));
  const output = await waitFor("its output", async () => (await handrail(repo.dir, ["logs", runId])).stdout);
  const [command = Number.NaN, host = Number.NaN] = output.split(" ").map(Number);
  return { runId, command, host };
}

test("cancel ends the command and keeps its work", async () => {
  const repo = dirtyRepo();
  const { runId, command, host } = await startLingering(repo);

  await handrail(repo.dir, ["cancel", runId]);

  expect(await handrailJson(repo.dir, "logs", "--follow", runId)).toMatchObject({ status: "cancelled" });
  expect(isAlive(command)).toBe(false);
  expect(await handrailJson(repo.dir, "apply", runId)).toMatchObject({ paths: ["half"] });
  await waitFor("the host to end", () => !isAlive(host));
});

test.each(["SIGTERM", "SIGKILL"])(
  "after %s to its host, a run is interrupted and its work applies",
  async (signal) => {
    const repo = dirtyRepo();
    const { runId, command, host } = await startLingering(repo);

    process.kill(host, signal);

    await waitFor("both to end", () => !isAlive(command) && !isAlive(host));
    expect(await handrailJson(repo.dir, "runs")).toMatchObject([{ status: "interrupted" }]);
    expect(await handrailJson(repo.dir, "apply", runId)).toMatchObject({ paths: ["half"] });
  },
);

test("a conflict with the person's later edit changes no file", async () => {
  const repo = dirtyRepo();
  const runId = await start(repo.dir, "echo run > sub/lib.txt; touch made");
  await follow(repo.dir, runId);
  repo.write({ "sub/lib.txt": "person\n" });

  expect(await handrail(repo.dir, ["apply", runId])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("sub/lib.txt"),
  });
  expect([repo.read("sub/lib.txt"), repo.exists("made")]).toEqual(["person\n", false]);
});

test("a conflict shows its lines and both ways on, and applied runs are cleared away", async () => {
  const repo = dirtyRepo();
  const runId = await start(repo.dir, "echo theirs > sub/lib.txt; touch made");
  await follow(repo.dir, runId);
  repo.write({ "sub/lib.txt": "person\n" });

  const { stdout } = await handrail(repo.dir, ["apply", runId]);
  expect(stdout).toMatch(/line 1\n +you \| person\n +run \| theirs\n.*--skip-conflicts.*\n.*--markers/);
  expect(await handrailJson(repo.dir, "apply", "--skip-conflicts", runId)).toMatchObject({ paths: ["made"] });
  expect(await handrailJson(repo.dir, "discard", "--applied")).toEqual({ discarded: [], kept: [] });
  expect((await handrail(repo.dir, ["diff", runId])).stdout).toContain("+theirs\n");
  expect((await handrail(repo.dir, ["diff", runId, "a"])).exitCode).toBe(2);
  expect((await handrail(repo.dir, ["apply", "--markers", runId])).exitCode).toBe(1);
  expect(repo.read("sub/lib.txt")).toContain("person\n=======\ntheirs\n");
  for (const more of [[], ["--include", "sub/lib.txt"]])
    expect(await handrail(repo.dir, ["commit", "-m", "Too soon", ...more])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("conflict markers at sub/lib.txt:1."),
    });

  expect((await handrail(repo.dir, ["discard"])).exitCode).toBe(2);
  expect(await handrailJson(repo.dir, "discard", "--applied")).toEqual({ discarded: [runId], kept: [] });
  expect(repo.git("branch")).toBe("* main\n");
});

test("a command has the project's packages, is told what it lacks, and inherits no repository", async () => {
  const [repo, other] = [tmpRepo({ ".gitignore": "node_modules\n.env\n" }), tmpRepo({ a: "a\n" })];
  repo.write({ "node_modules/mocha": "installed\n", ".env": "KEY=1\n" });
  const script = 'cd node_modules; cat mocha; git init -q; echo "$HANDRAIL_BASE_COMMIT $HANDRAIL_LACKING"';

  const env = { GIT_DIR: other.path(".git") };
  const { stdout } = await handrail(repo.dir, ["bg", "--json", "--", "sh", "-c", script], { env });

  expect((await follow(repo.dir, JSON.parse(stdout).runId)).stdout).toBe(`installed\n${repo.head()} .env\n`);
  expect(other.git("config", "core.bare")).toBe("false\n");
});

test("a run that another started outlives it, and is applied from the checkout", async () => {
  const [repo, outside] = [dirtyRepo(), new Repo(tmpWorkspace())];
  const task = `${until(outside.path("go"))}; echo child > child.txt`;
  const parent = await start(
    repo.dir,
    `"${process.execPath}" "${BIN}" bg --json --timeout 100 -- sh -c '${task}'`,
  );
  const ended = await follow(repo.dir, parent);
  const { runId } = JSON.parse(ended.stdout);
  expect([ended.exitCode, await handrailJson(repo.dir, "runs")]).toMatchObject([
    0,
    [{ runId, status: "running" }, { worktreePath: expect.any(String) }],
  ]);

  outside.write({ go: "" });

  expect((await follow(repo.dir, runId)).exitCode).toBe(0);
  expect(await handrailJson(repo.dir, "apply", runId)).toMatchObject({ paths: ["child.txt"] });
  expect(await handrailJson(repo.dir, "commit", "-m", "Child")).toMatchObject({ paths: ["child.txt"] });
  expect(repo.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("of a very long output the log keeps the head and the tail", async () => {
  const cwd = tmpWorkspace();

  const { stdout } = await follow(cwd, await start(cwd, "echo first; yes | head -c 20000000; echo last"));

  expect([stdout.slice(0, 6), stdout.slice(-5)]).toEqual(["first\n", "last\n"]);
  expect(stdout.includes("bytes left out]")).toBe(true);
  expect(stdout.length).toBeLessThan(17_000_000);
});

test("Ctrl-C during the set-up ends it, and no run starts", async () => {
  const [repo, outside] = [dirtyRepo(), new Repo(tmpWorkspace())];
  const setup = `cd "${outside.dir}"; echo $$ > tmp; mv tmp pid; exec sleep 100`;
  const { child, finished } = onTerminal(repo.dir, ["bg", "--setup", setup, "--", "true"]);
  await waitFor("the set-up", () => outside.exists("pid"));

  child.stdin.write("\x03");

  expect((await finished).exitCode).toBe(130);
  expect(isAlive(Number(outside.read("pid")))).toBe(false);
  expect(await handrailJson(repo.dir, "runs")).toEqual([]);
  expect(repo.git("branch", "--list", "handrail/*")).toBe("");
});

test("runs says when an apply was undone, until it is redone or applied again", async () => {
  const repo = dirtyRepo();
  const runId = await start(repo.dir, "echo made > made.txt");
  await follow(repo.dir, runId);
  const listedAfter = async (...command: string[]) => {
    await handrail(repo.dir, command);
    return (await handrail(repo.dir, ["runs"])).stdout;
  };

  expect(await listedAfter("apply", runId)).toContain("completed, applied");
  expect(await listedAfter("undo")).toContain("completed, undone");
  expect(await listedAfter("redo")).toContain("completed, applied");
  await handrail(repo.dir, ["undo"]);
  expect(await handrailJson(repo.dir, "runs")).toMatchObject([{ applied: true, undone: true }]);
  expect(await listedAfter("apply", runId)).toContain("completed, applied");
});
