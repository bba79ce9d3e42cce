import { gitShim, tmpRepo } from "@handrail/testkit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { localShell } from "../../src/tools/shell.js";
import { toolbox } from "./toolbox.js";

afterEach(() => vi.unstubAllEnvs());

test("reading runs no git, and the first edit arms the guard", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const shim = gitShim();
  vi.stubEnv("PATH", shim.PATH);
  const { call } = toolbox(repo.dir);
  for (const tool of ["read_file", "search"]) await call(tool, { path: "a.txt", pattern: "one" });
  await call("list_files");
  expect(shim.calls()).toEqual([]);
  repo.write({ "a.txt": "one\nmine\n" });
  await call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });
  await call("git_commit", { message: "Work" });
  expect(shim.calls()).not.toEqual([]);
  expect(repo.git("show", "HEAD:a.txt")).toBe("two\n");
});

test("the commit holds what any tool changed, and none of the person's lines", async () => {
  const repo = tmpRepo({ "shared.txt": "one\ntwo\n", "old.txt": "old\n" });
  repo.write({ "shared.txt": "mine\ntwo\n", "notes.txt": "mine\n" });
  const { call, asked } = toolbox(repo.dir);
  await call("edit_file", { path: "shared.txt", old_string: "two", new_string: "agent" });
  expect(asked).toEqual([]);
  expect((await call("run_shell", { command: "mv old.txt new.txt; false" })).changed?.sort()).toEqual([
    "new.txt",
    "old.txt",
  ]);

  expect((await call("git_commit", { message: "Work" })).summary).toBe(
    `committed 3 files as ${repo.head().slice(0, 7)}`,
  );
  expect(repo.git("show", "HEAD:shared.txt")).toBe("one\nagent\n");
  expect(repo.status()).toEqual([" M shared.txt", "?? notes.txt"]);
  expect((await call("git_commit", { message: "Again" })).summary).toBe("nothing to commit");
});

test("the model can leave out a file that conflicts, but cannot take the person's lines", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  repo.write({ "a.txt": "mine\n" });
  const { call } = toolbox(repo.dir);
  await call("run_shell", { command: "echo mine, changed > a.txt; echo b > b.txt" });
  expect(await call("git_commit", { message: "Work", include: ["a.txt"] })).toMatchObject({
    status: "error",
    output: expect.stringContaining("a.txt"),
  });
  await call("git_commit", { message: "Work", exclude: ["a.txt"] });
  expect(repo.git("show", "--name-only", "--format=")).toBe("b.txt\n");
});

test("an edit to an ignored file, made without asking, can be undone", async () => {
  const repo = tmpRepo({ ".gitignore": ".env\n", ".env": "mine\n" });
  const { call, guard } = toolbox(repo.dir);
  await call("write_file", { path: ".env", content: "agent\n" });
  await guard.undo();
  expect(repo.read(".env")).toBe("mine\n");
});

test("an edit that /undo could not take back is never made without asking", async () => {
  const repo = tmpRepo({ "a.txt": "" });
  const large = "mine\n".repeat(2_000_000);
  repo.write({ "large.txt": large, "nested/a.txt": "mine\n" });
  repo.git("init", "-q", "nested");
  const { call, guard } = toolbox(repo.dir, { approve: async () => ({ status: "denied" }) });
  for (const path of ["large.txt", "nested/a.txt"]) await call("write_file", { path, content: "agent\n" });
  await guard.undo();
  expect([repo.read("large.txt") === large, repo.read("nested/a.txt")]).toEqual([true, "mine\n"]);
});

describe("git commit through the shell", () => {
  const command = "git add -A && git commit -qm Work";

  test.each(["app/mine.txt", "elsewhere.txt"])("is refused while the person has work in %s", async (path) => {
    const repo = tmpRepo({ "app/a.txt": "" });
    repo.write({ [path]: "mine" });
    const { call, asked } = toolbox(repo.path("app"));
    expect(await call("run_shell", { command })).toMatchObject({
      status: "refused",
      output: expect.stringContaining("git_commit"),
    });
    expect(asked).toEqual([]);
    expect((await call("run_shell", { command: "echo git commit" })).status).toBe("ok");
  });

  test("runs when all the work is the agent's", async () => {
    const repo = tmpRepo({ "app/a.txt": "" });
    const { call } = toolbox(repo.path("app"));
    await call("write_file", { path: "a.txt", content: "agent" });
    expect((await call("run_shell", { command })).status).toBe("ok");
    expect(repo.status()).toEqual([]);
  });
});

describe("a protected checkout", () => {
  const command = "git reset --hard";

  test.each([
    ["run_shell", { command, force: true }],
    ["run_tests", { command }],
    ["run_tests", {}],
  ])("is not rewritten by %s %j, and nobody is asked", async (tool, input) => {
    const repo = tmpRepo({
      "a.txt": "",
      "package.json": JSON.stringify({ scripts: { pretest: command, test: "true" } }),
    });
    repo.write({ "a.txt": "mine" });
    const { call, asked } = toolbox(repo.dir, { sourceCheckout: repo.dir });
    expect(await call(tool, input)).toMatchObject({
      status: "refused",
      output: expect.stringContaining(repo.dir),
    });
    expect(asked).toEqual([]);
    expect(repo.read("a.txt")).toBe("mine");
  });

  test("with a remote shell, only the roots that the owner named are protected", async () => {
    const { dir } = tmpRepo({ "a.txt": "" });
    const shell = { ...localShell(), local: false };
    expect(await toolbox(dir, { shell, sourceCheckout: dir }).executor.checkShell(command)).toBeUndefined();
    expect(await toolbox(dir, { shell, protectedRoots: [dir] }).executor.checkShell(command)).toContain(dir);
  });
});

test("a claim takes a file's presumed lines, and not those that changed during a check", async () => {
  const repo = tmpRepo({ "a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n" });
  const { call, guard } = toolbox(repo.dir);
  await guard.track(() => repo.sh("sed -i s/1/mine/ a.txt"), { writes: { kind: "check" } });
  const presumed = { writes: { kind: "anything" }, alongside: { paths: [] } } as const;
  await guard.track(() => repo.sh("sed -i s/9/agent/ a.txt"), presumed);

  expect((await call("git_commit", { message: "Work" })).status).toBe("refused");
  expect((await call("git_commit", { message: "Work", claim: ["a.txt"] })).summary).toContain(
    "claimed a.txt",
  );
  expect(repo.git("show", "HEAD:a.txt")).toMatch(/^1\n.*agent\n$/s);
});

test("the model's commands tell handrail that a model is asking, and the person's do not", async () => {
  const { call, executor, guard } = toolbox(tmpRepo({ "a.txt": "" }).dir);
  const command = 'echo "$HANDRAIL_CALLER:$HANDRAIL_RECORD"';
  expect((await call("run_shell", { command })).output).toContain(`model:${guard.id}\n`);
  expect((await executor.runForPerson(command, { signal: new AbortController().signal })).output).toMatch(
    /^:\n/,
  );
});

test("a mistyped exclusion stops the commit", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const [{ call }, head] = [toolbox(repo.dir), repo.head()];
  await call("write_file", { path: "secret.txt", content: "key\n" });
  const { output } = await call("git_commit", { message: "Work", exclude: ["secrte.txt"] });
  expect([output, repo.head()]).toEqual([expect.stringContaining("There is no file or folder"), head]);
});
