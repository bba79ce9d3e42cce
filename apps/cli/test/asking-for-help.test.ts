import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { handrail, handrailJson } from "./handrail.js";

const COMMANDS =
  "status log show blame claim disown restore saved exec diff commit undo redo check repair bg runs logs apply discard cancel install uninstall hook";

test.each(COMMANDS.split(" "))("%s --help has an example", async (name) => {
  expect(await handrail(tmpWorkspace(), [name, "--help"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`Example:\n  handrail ${name}`),
  });
});

test("exec's help points to install", async () => {
  expect((await handrail(tmpWorkspace(), ["exec", "--help"])).stdout).toContain("`handrail install`");
});

test("--version is the package's", async () => {
  expect((await handrail(tmpWorkspace(), ["--version"])).stdout).toBe(`${manifest.version}\n`);
});

test.each([
  [[], "Usage"],
  [["comit"], "commit"],
  [["exec"], "command"],
  [["commit"], "--message"],
  [["commit", "-m", " "], "empty"],
  [["commit", "-m", "x", "--everything", "-p"], "cannot be used with"],
  [["undo", "--turn", "last"], "whole number"],
  [["undo", "--turn", "2", "--to", "1"], "cannot be used with"],
  [["saved", "typo"], "not a file"],
  [["diff"], "not in a git checkout"],
  [["check"], "one command"],
  [["check", "git", "reset"], "in quotes"],
  [["check", "--nope", "ls"], "--nope"],
  [["check", "--protect", "typo", "ls"], "typo"],
  [["repair", "--gate", "true"], "--agent"],
  [["repair", "--gate", "true", "--agent", "pi", "--", "true"], "exactly one"],
  [["repair", "--gate", "true", "--agent", "hal"], "codex"],
  [["repair", "--gate", "true", "--max-attempts", "0", "true"], "at least 1"],
  [["repair", "--gate", "true", "--from-receipt", "gone.json"], "gone.json"],
  [["bg", "--timeout", "soon", "true"], "90s"],
  [["bg", "--isolation", "docker", "true"], "worktree"],
  [["logs", "nope"], "no run"],
  [["install", "vim"], "claude, codex, gemini, cursor"],
  [["hook"], "HOST"],
])("%j is a usage error that mentions %j", async (args, hint) => {
  expect(await handrail(tmpWorkspace(), args)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(hint),
  });
});

test("with nothing recorded, there is nothing to do", async () => {
  const { dir } = tmpRepo({ a: "" });

  expect(await handrailJson(dir, "diff")).toMatchObject({ id: null, paths: [] });
  expect(await handrail(dir, ["undo"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("handrail exec"),
  });
});
