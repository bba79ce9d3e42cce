import { once } from "node:events";
import { existsSync } from "node:fs";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import type { Elsewhere, Execute } from "../src/index.js";
import { hostIn, shell, shellThenHang, started } from "./support/hosts.js";

function elsewhere(execute: Execute, send: Elsewhere["send"] = async () => undefined): Execute {
  return Object.assign((context: Parameters<Execute>[0]) => execute(context), {
    elsewhere: { sendsUncommitted: false, send },
  });
}

test("a run can start from another commit", async () => {
  const repo = tmpRepo({ "a.txt": "first\n" });
  const from = repo.head();
  repo.commit("Second", { "a.txt": "second\n" });
  repo.write({ "a.txt": "mine\n" });
  const runs = hostIn(repo.dir);

  expect(await runs.wait(await started(runs, "cat a.txt", { from }))).toMatchObject({ summary: "first\n" });
  expect(await runs.start({ task: "true", from: "nope" })).toMatchObject({
    error: expect.stringContaining("has no commit nope"),
  });
});

test("a run that works elsewhere gets neither the person's edits nor a set-up here", async () => {
  const repo = tmpRepo({ "a.txt": "committed\n" });
  repo.write({ "a.txt": "mine\n" });
  const runs = hostIn(repo.dir, { execute: elsewhere(shell), setup: { command: "exit 1" } });

  expect(await runs.wait(await started(runs, "cat a.txt"))).toMatchObject({
    elsewhere: true,
    summary: "committed\n",
    unseen: ["a.txt"],
  });
  expect(await runs.start({ task: "true", isolation: "none" })).toMatchObject({ status: "failed" });
});

test("a failure to send it is the start's error, and leaves nothing", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const runs = hostIn(repo.dir, { execute: elsewhere(shell, () => Promise.reject(new Error("No route."))) });

  expect(await runs.start({ task: "true" })).toEqual({ status: "failed", error: "No route." });
  expect(await runs.list()).toEqual([]);
  expect(repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\n");
});

test("it keeps its worktree when interrupted, and only a host of its own kind resumes a run", async () => {
  const { dir } = tmpRepo({ "a.txt": "a\n" });
  const follow: Execute = async ({ signal }) => {
    if (!signal.aborted) await once(signal, "abort");
    throw signal.reason;
  };
  const away = hostIn(dir, { execute: elsewhere(follow) });
  const { stateDir } = away;
  const home = hostIn(dir, { stateDir, execute: shellThenHang });
  const [sent, local] = [await started(away, "true"), await started(home, "true")];
  await Promise.all([away.close(), home.close()]);

  expect(existsSync((await away.wait(sent)).worktreePath ?? "")).toBe(true);
  expect(await hostIn(dir, { stateDir }).resume(sent)).toMatchObject({
    error: expect.stringContaining("was sent to a queue"),
  });
  expect(await hostIn(dir, { stateDir }).cancel(sent)).toEqual({ status: "requested" });
  expect(await hostIn(dir, { stateDir, execute: elsewhere(follow) }).resume(local)).toMatchObject({
    error: expect.stringContaining("ran on this machine"),
  });
});
