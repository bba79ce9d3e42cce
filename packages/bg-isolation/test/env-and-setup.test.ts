import { type Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { changedOn, finished, hostIn, leftovers } from "./support/hosts.js";

function repoWithEnv(list: string | Uint8Array = ".env\n"): Repo {
  const repo = tmpRepo({
    ".gitignore": ".env\n*.key\ndeps/\n*.log\n",
    ".worktreeinclude": list,
    lock: "1\n",
  });
  repo.write({ ".env": "SECRET=1\n", "other.key": "key\n" });
  return repo;
}

test.each([
  ["plain", ".env\n"],
  ["saved on Windows", "\ufeff.env\r\n# secrets\r\n\r\n"],
  ["saved with CR line ends", "\ufeff# secrets\r.env\r*.key\r!other.key\r"],
  ["without a final newline", "/.e*"],
])("only the ignored files in a list that is %s are copied", async (_, list) => {
  const result = await finished(hostIn(repoWithEnv(list).dir), "cat .env; test ! -e other.key");
  expect(result).toMatchObject({ status: "completed", summary: "SECRET=1\n", canApply: false });
});

test.each(["\n", "\r"])("a workspace's list with %j line ends refines the one at the top", async (end) => {
  const repo = tmpRepo({
    ".gitignore": "*.key\n*.env\n",
    ".worktreeinclude": "*.key\n",
    "[app]/.worktreeinclude": ["/top.env", "any.env  ", "!no.key", ""].join(end),
  });
  const inApp = ["top.env", "deep/top.env", "deep/any.env", "no.key"].map((name) => `[app]/${name}`);
  repo.write(Object.fromEntries(["any.env", "no.key", ...inApp].map((path) => [path, "x"])));
  const task = "cd ..; git ls-files --others --ignored --exclude-standard";
  const { summary } = await finished(hostIn(`${repo.dir}/[app]`), task);
  expect(summary).toBe("[app]/deep/any.env\n[app]/top.env\nno.key\n");
});

test("a list in UTF-16 fails the start, and says why", async () => {
  const repo = repoWithEnv(Buffer.from("\ufeff.env\r\n", "utf16le"));
  expect(await hostIn(repo.dir).start({ task: "true" })).toEqual({
    status: "failed",
    error: expect.stringContaining("UTF-16"),
  });
  expect(leftovers(repo)).toEqual([]);
});

test.each([
  ["leaves them alone", "true"],
  ["stops ignoring them", "echo '*.log' > .gitignore"],
  ["commits them by force", "git add -f .env deps; git commit -qm all"],
])("neither included files nor the set-up's are committed when the run %s", async (_, task) => {
  const repo = repoWithEnv();
  const setup = { command: "mkdir deps; echo SETUP > deps/x; echo SETUP >> lock; echo SETUP > generated" };
  const result = await finished(
    hostIn(repo.dir, { setup }),
    `cat deps/x; ${task}; echo work > work; echo log > run.log`,
  );
  expect(result).toMatchObject({
    status: "completed",
    summary: "SETUP\n",
    leftOut: expect.arrayContaining(["run.log"]),
  });
  expect(changedOn(repo, result.branch).filter((line) => line !== "M .gitignore")).toEqual(["A work"]);
  expect(repo.git("log", "--branches", "--patch", "--format=")).not.toContain("SETUP");
  expect(repo.git("log", "--all", "--patch", "--format=")).not.toContain("SECRET");
});

test.each([
  [{ command: "echo half > done; echo no registry >&2; exit 7" }, /exited with code 7.*\nno registry/],
  [{ command: ["sleep", "60"], timeoutMs: 50 }, /deadline of 50 ms/],
  [{ command: ["no-such-program"] }, /could not start/],
])("a failed set-up fails the run before execute: %j", async (setup, error) => {
  const repo = repoWithEnv();
  let calls = 0;
  const result = await finished(hostIn(repo.dir, { execute: () => calls++ }), "work", { setup });
  expect(result).toMatchObject({ status: "failed", error: expect.stringMatching(error) });
  expect(result).not.toHaveProperty("branch");
  expect(calls).toBe(0);
  expect(leftovers(repo)).toEqual([]);
});
