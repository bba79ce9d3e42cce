import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { plainFolder, toolbox } from "./toolbox.js";

test.each([
  "../secret",
  "../work-other/a",
  "file-link",
  "folder-link/secret",
  "folder-link/new/a",
  "dangling",
])("no file tool leaves the workspace through %s", async (path) => {
  const outer = plainFolder({ secret: "hidden", "work/a": "", "work-other/a": "hidden" });
  outer.sh("cd work && ln -s ../secret file-link && ln -s .. folder-link && ln -s ../absent dangling");
  const snapshot = (): string => outer.sh("find . | sort; cat secret work-other/a");
  const before = snapshot();
  const { call, asked } = toolbox(outer.path("work"));
  const input = { path, content: "x", old_string: "hidden", new_string: "x", pattern: "hidden" };
  for (const tool of ["read_file", "list_files", "search", "write_file", "edit_file"]) {
    expect(await call(tool, input)).toMatchObject({ status: "refused", summary: "outside the workspace" });
  }
  expect((await call("search", { pattern: "hidden" })).output).toBe("[No matches.]");
  expect(asked).toEqual([]);
  expect(snapshot()).toBe(before);
});

test.each([
  ".git/config",
  ".GIT/hooks/x",
  "sub/.git",
  "hooks/pre-commit",
  "bare/config",
  ".minimal-agent/sessions/a",
  "state/a",
])("nothing is written to %s", async (path) => {
  const repo = tmpRepo();
  repo.sh("ln -s .git/hooks hooks && ln -s .minimal-agent state && git init -q --bare bare");
  expect((await toolbox(repo.dir).call("write_file", { path, content: "x" })).status).toBe("refused");
});

test("ordinary paths work: odd names, absolute ones, and links that stay inside", async () => {
  const outer = plainFolder({ "work/real.txt": "" });
  outer.sh("ln -s work alias && ln -s real.txt work/link.txt");
  const { call } = toolbox(outer.path("alias"));
  for (const path of ["..dots", ".github/ci.yml", "[id] 語.ts", outer.path("alias/absolute"), "link.txt"]) {
    expect((await call("write_file", { path, content: "x" })).status).toBe("ok");
  }
  expect(outer.sh("cd work; readlink link.txt; cat real.txt absolute ..dots")).toBe("real.txt\nxxx");
});

test("a workspace that is its own state directory can be edited, but for the sessions", async () => {
  const { call } = toolbox(plainFolder().dir, { stateDir: "." });
  expect((await call("write_file", { path: "a.txt", content: "x" })).status).toBe("ok");
  expect((await call("write_file", { path: "sessions/a.jsonl", content: "x" })).status).toBe("refused");
});

test.each([
  ["delete_all", {}, "The tools are read_file, list_files"],
  ["constructor", {}, "There is no tool"],
  ["read_file", '{"path": "a', "not a valid JSON object"],
  ["read_file", { path: 3 }, "at path"],
  ["read_file", [], "expected object"],
  ["read_file", { path: "a\0b" }, "null bytes"],
  ["write_file", { path: "a", content: null }, "at content"],
  ["run_shell", { command: "true", timeout_seconds: -1 }, "at timeout_seconds"],
  ["list_files", { glob: "*a*a*a*a*a*a*b" }, "at most four wildcards"],
])("%s with %j is an error result", async (name, input, words) => {
  const { call, executor } = toolbox(plainFolder().dir);
  expect(await call(name, input)).toMatchObject({ status: "error", output: expect.stringContaining(words) });
  expect(executor.describe({ name, input })).toContain(name);
});

test("null stands for an argument that is left out", async () => {
  const { call } = toolbox(plainFolder({ a: "text" }).dir);
  expect((await call("read_file", { path: "a", offset: null })).output).toBe("text");
});
