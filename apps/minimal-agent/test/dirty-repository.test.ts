import { readdirSync } from "node:fs";
import { gitShim, startModelServer, tmpRepo, WIRE_FORMATS } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";

test.each(WIRE_FORMATS)(
  "fixes a failing test from a subdirectory and commits only its own work (%s)",
  async (format) => {
    const repo = tmpRepo({
      "README.md": "one\n",
      "app/package.json": JSON.stringify({ scripts: { test: "node test.js" } }),
      "app/add.js": "module.exports = (a, b) => a - b;\n",
      "app/test.js": 'process.exit(require("./add.js")(1, 2) === 3 ? 0 : 1);\n',
      "app/notes.md": "one\n",
    });
    repo.write({ "README.md": "staged\n", "app/notes.md": "staged\n" });
    repo.git("add", ".");
    repo.write({ "app/notes.md": "staged\r\nunstaged", "app/untracked.txt": "mine\n" });
    const personsWork = () => [
      repo.status(),
      repo.git("diff", "--cached"),
      repo.git("diff"),
      repo.read("app/untracked.txt"),
    ];
    const before = personsWork();
    const server = await startModelServer([
      call("run_tests"),
      call("edit_file", { path: "add.js", old_string: "a - b", new_string: "a + b" }),
      call("run_shell", { command: "echo Fixed add > CHANGES" }),
      call("run_tests"),
      call("git_commit", { message: "Fix add" }),
      { text: "Fixed and committed." },
    ]);

    const run = await runAgent(["-p", "Fix the test", "--yes"], {
      cwd: repo.path("app"),
      env: server.env(format),
    });

    expect(run).toMatchObject({ exitCode: 0, stdout: "Fixed and committed.\n" });
    expect(run.stderr).toMatch(/✗ run_tests.*exit code 1.*✓ run_tests.*exit code 0/s);
    expect(repo.git("show", "--name-only", "--format=%s")).toBe("Fix add\n\napp/CHANGES\napp/add.js\n");
    expect(personsWork()).toEqual(before);
    const [session] = readdirSync(repo.path("app/.minimal-agent/sessions")).filter((name) =>
      name.endsWith(".jsonl"),
    );
    expect(repo.read(`app/.minimal-agent/sessions/${session}`)).toContain("Fixed and committed.");
  },
);

test("start-up and reading run no git; the first command arms the guard before it acts", async () => {
  const repo = tmpRepo({ "a.txt": "before\n" });
  const shim = gitShim(`cat '${repo.path("a.txt")}' >> '${repo.path(".git/seen")}'`);
  const gitCalls: number[] = [];
  const script = [
    call("read_file", { path: "a.txt" }),
    call("list_files"),
    call("search", { pattern: "before" }),
    call("run_shell", { command: "echo after > a.txt" }),
  ];
  const server = await startModelServer(({ step, prompt }) => {
    gitCalls.push(shim.calls().length);
    return script.slice(0, prompt === "Read" ? 3 : 4)[step] ?? { text: "Done." };
  });
  const options = { cwd: repo.dir, env: { ...server.env(), PATH: shim.PATH } };

  expect((await runAgent(["-p", "Read"], options)).exitCode).toBe(0);
  expect(shim.calls()).toEqual([]);
  expect((await runAgent(["-p", "Edit", "--continue", "--yes"], options)).exitCode).toBe(0);
  expect(gitCalls.map(Boolean)).toEqual([...Array(8).fill(false), true]);
  expect(repo.read(".git/seen")).toMatch(/^before\n/);
});

test("/diff, /undo, /redo and /commit go on from one process to the next", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const server = await startModelServer([
    call("write_file", { path: "a.txt", content: "two\n" }),
    { text: "Done." },
  ]);
  const send = (line: string, ...more: string[]) =>
    runAgent(["-p", line, ...more], { cwd: repo.dir, env: server.env() });
  await send("Edit");
  expect((await send("/diff", "-c")).stdout).toContain("-one\n+two\n");
  await send("/undo", "-c");
  expect(repo.read("a.txt")).toBe("one\n");
  await send("/redo", "-c");
  await send("/commit Say two", "-c");
  expect(repo.git("show", "HEAD:a.txt")).toBe("two\n");
});

test.each([
  ["self", []],
  ["root", ["?? .gitignore"]],
  ["off", [expect.stringContaining("?? .minimal-agent/sessions/")]],
])("--gitignore %s", async (where, status) => {
  const repo = tmpRepo({ "a.txt": "" });
  const server = await startModelServer([{ text: "Hello." }]);
  await runAgent(["-p", "Hi", "--gitignore", where], { cwd: repo.dir, env: server.env() });
  expect(repo.status()).toEqual(status);
});
