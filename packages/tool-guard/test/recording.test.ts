import { rmSync } from "node:fs";
import { cleanEnv, gitShim, type Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type AfterOptions, type Report, type ToolCall, ToolGuard } from "../src/index.js";
import { agentIn } from "./agent.js";

function project(): Repo {
  const scripts = { test: "vitest run" };
  return tmpRepo({
    ".gitignore": "*.db\ndata/\n",
    "package.json": JSON.stringify({ scripts }),
    "a.txt": "a\n",
    "b.txt": "b\n",
  });
}

/** A guard of its own for each event, as in a hook. */
function hook(repo: Repo, cwd = repo.dir): ToolGuard {
  return new ToolGuard({ cwd, id: "agent", env: cleanEnv() });
}

type Around = (repo: Repo, call: ToolCall, action: () => unknown, options?: AfterOptions) => Promise<Report>;

const inOneProcess: Around = async (repo, call, action) => {
  const result = await hook(repo).run(call, action);
  if (result.status === "refused") throw new Error(result.message);
  return { changed: result.changed, notices: result.notices };
};

const inTwo: Around = async (repo, call, action, options) => {
  expect(await hook(repo).before({ ...call, id: "1" })).toEqual({ status: "allowed" });
  await action();
  return hook(repo).after({ ...call, id: "1" }, options);
};

async function record(repo: Repo): ReturnType<ToolGuard["commitGuard"]> {
  return hook(repo).commitGuard();
}

describe.each([
  ["run", inOneProcess],
  ["before and after", inTwo],
])("with %s", (_, around) => {
  test.each([
    ["ls -la | head", [], []],
    ["sed -i s/a/agent/ a.txt", ["a.txt"], []],
    ["npm test", [], ["b.txt"]],
  ])("a save during `%s` is not the agent's", async (command, paths, unclaimed) => {
    const repo = project();
    await around(repo, { command }, () => {
      if (paths.length > 0) repo.sh(command);
      repo.write({ "b.txt": "mine\n" });
    });
    expect(await (await record(repo)).changes()).toMatchObject({ paths, unclaimed });
  });

  test("a command that looks like a read once it has run is still recorded", async () => {
    const [repo, command] = [project(), "[ -f a.txt ] && rm a.txt"];
    expect((await around(repo, { command }, () => repo.sh(command))).changed).toEqual(["a.txt"]);
  });

  test.each([": > dev.db", "rm data/app.db", "rm -r data", `node -e 'fs.rmSync("data/app.db")'`])(
    "ignored data that `%s` names can be brought back",
    async (command) => {
      const repo = project();
      const data = { "dev.db": "x".repeat(200_000), "data/app.db": "rows\n" };
      repo.write(data);
      expect((await around(repo, { command }, () => repo.sh(command))).notices).toEqual([]);
      await (await record(repo)).undo();
      for (const [path, text] of Object.entries(data)) expect(repo.read(path) === text, path).toBe(true);
    },
  );

  test("a file too large to keep is named, with the reason", async () => {
    const repo = project();
    repo.sh("truncate -s 9M dev.db");
    const { notices } = await around(repo, { command: "rm dev.db" }, () => repo.sh("rm dev.db"));
    expect(notices).toEqual([expect.stringMatching(/^Undo cannot bring back dev\.db\. .*over the limit/)]);
  });

  test.each(["rm -rf .git", "rm -rf .git; git init"])(
    "a step that runs `%s` unseen is told so at once",
    async (does) => {
      const repo = project();
      const { notices } = await around(repo, { command: "mystery" }, () => repo.sh(does));
      expect(notices).toEqual([expect.stringContaining(`This step removed ${repo.path(".git")}`)]);
    },
  );

  test("a read, and a write outside the workspace, run no git and leave no state", async () => {
    const [repo, shim, outside] = [project(), gitShim(), `${tmpWorkspace()}/plan.md`];
    vi.stubEnv("PATH", shim.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const call of [{ command: "git status" }, { command: `ls > ${outside}` }, { paths: [outside] }])
      expect(await around(repo, call, () => {})).toEqual({ changed: [], notices: [] });
    expect([shim.calls(), repo.exists(".git/handrail")]).toEqual([[], false]);
  });
});

test("a doubled hook records once, and an `after` without a `before` does nothing", async () => {
  const repo = project();
  const call = { id: "1", command: "touch c.txt" };
  expect(await hook(repo).after(call)).toEqual({ changed: [], notices: [] });
  await Promise.all([hook(repo).before(call), hook(repo).before(call)]);
  repo.sh(call.command);
  const reports = await Promise.all([hook(repo).after(call), hook(repo).after(call)]);
  expect(reports.flatMap(({ changed }) => changed)).toEqual(["c.txt"]);
});

test("a save during a permission prompt is the person's, if the host tells what the tool found", async () => {
  const repo = project();
  const former = { [repo.path("a.txt")]: "mine\na\n", "/elsewhere": null };
  await inTwo(repo, { paths: ["a.txt"] }, () => repo.write({ "a.txt": "mine\na\nagent\n" }), { former });
  const { patch } = await (await record(repo)).changes();
  expect(patch).toContain("+agent");
  expect(patch).not.toContain("mine");
});

test("a removed .git is reported to a hook that no longer knows the checkout", async () => {
  const repo = tmpRepo({ "src/a.txt": "a\n" });
  const call = { id: "1", command: "mystery", cwd: repo.path("src") };
  await hook(repo).before(call);
  rmSync(repo.path(".git"), { recursive: true });
  expect((await hook(repo, call.cwd).after(call)).notices).toHaveLength(1);
});

test("a discard that the person agreed to says what it took, and undo restores it", async () => {
  const repo = project();
  repo.write({ "a.txt": "mine\n" });
  const { sh, tools } = agentIn(repo.dir, { advice: { undo: "/undo" } });
  const [command, discard] = ["git reset --hard && git clean -fd", ["a.txt"]];
  repo.write({ "later.txt": "saved while being asked\n" });
  expect(await sh(command, { discard })).toMatchObject({ reason: "discard", paths: ["a.txt", "later.txt"] });
  expect(await sh(`${command}x`, { discard: ["a.txt", "later.txt"] })).toMatchObject({
    notices: ["This step discarded uncommitted work in a.txt, later.txt. Use /undo to restore it."],
  });
  expect(repo.status()).toEqual([]);
  await (await tools.commitGuard()).undo();
  expect(repo.status()).toEqual([" M a.txt", "?? later.txt"]);
});

test("what an action throws is thrown on, after the report", async () => {
  const repo = project();
  const reports: Report[] = [];
  const action = (): never => {
    repo.write({ "a.txt": "half\n" });
    throw new Error("broke");
  };
  const run = hook(repo).run({}, action, { onFinished: (report) => reports.push(report) });
  await expect(run).rejects.toThrow("broke");
  expect(reports).toEqual([{ changed: ["a.txt"], notices: [] }]);
});

test("outside a checkout the action just runs", async () => {
  const tools = new ToolGuard({ cwd: tmpWorkspace() });
  await tools.startTurn("Hello");
  expect(await tools.run({ command: "make" }, () => 7)).toEqual({
    status: "done",
    value: 7,
    changed: [],
    notices: [],
  });
});

test("a bad argument is named", async () => {
  const tools = new ToolGuard({ cwd: tmpWorkspace() });
  expect(() => new ToolGuard({ cwd: "" })).toThrow(/^cwd must be/);
  expect(() => new ToolGuard({ cwd: ".", protectedRoots: [""] })).toThrow(/^Each of protectedRoots/);
  await expect(tools.before({ id: "", command: "ls" })).rejects.toThrow(/^call\.id must be/);
  await expect(tools.check({ command: "ls", paths: [] })).rejects.toThrow(/either a command or paths/);
  await expect(tools.run({}, undefined as never)).rejects.toThrow(/^action must be/);
});

test.each([
  ["node make.js", "npm run dev", { paths: [], unclaimed: ["a.txt", "server.log"] }],
  ["node make.js > a.txt", "npm run dev", { paths: ["a.txt"], unclaimed: ["server.log"] }],
  ["node make.js", "date >> server.log", { paths: ["a.txt"], unclaimed: [] }],
  ["git stash pop", "npm run dev", { presumed: [{ path: "a.txt" }, { path: "server.log" }] }],
])("who wrote what during `%s`, beside `%s`", async (command, server, changes) => {
  const repo = project();
  const write = () => repo.write({ "a.txt": "made\n", "server.log": "GET /\n" });
  await hook(repo).run({ command }, write, { alongside: [server] });
  expect(await (await record(repo)).changes()).toMatchObject(changes);
});
