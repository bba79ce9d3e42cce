import { constants, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type ModelReply, type Repo, startModelServer, tmpRepo, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";
import { openTerminal, QUESTION } from "./terminal.js";

const PERSONS = { "notes.md": "notes\nmy paragraph\n", "token.txt": "token 4f9a\n" };
const EDIT = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });
const COMMIT = call("git_commit", { message: "Work" });
const shell = (command: string): ModelReply => call("run_shell", { command });

/** Reading this pipe holds a command up until the person has saved. */
const PIPE = ".git/pipe";

function project(): Repo {
  const repo = tmpRepo({
    "a.txt": "one\n",
    "b.txt": "old\n",
    "notes.md": "notes\n",
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "a.test.js": `require("fs").readFileSync("${PIPE}");\n`,
    "generate.js": `const fs = require("fs"); fs.readFileSync("${PIPE}"); fs.writeFileSync("generated.txt", "made");\n`,
  });
  repo.sh(`mkfifo ${PIPE}`);
  return repo;
}

/** Saves the person's files while a command has the pipe open, and keeps it waiting for `ms`. */
async function saveDuringCommand(repo: Repo, ms: number): Promise<void> {
  const pipe = await waitFor("the command", () =>
    open(repo.path(PIPE), constants.O_WRONLY | constants.O_NONBLOCK).catch(() => undefined),
  );
  repo.write(PERSONS);
  await sleep(ms);
  await pipe.close();
}

async function work(script: ModelReply[], commandMs = 0) {
  const repo = project();
  const server = await startModelServer(({ step }) => script[step] ?? { text: "Done." });
  const place = { cwd: repo.dir, env: server.env() };
  const [run] = await Promise.all([
    runAgent(["-p", "Work", "--yes"], place),
    saveDuringCommand(repo, commandMs),
  ]);
  expect(run.exitCode).toBe(0);
  return { repo, place, results: server.requests.at(-1)?.results ?? [] };
}

function expectOnlyTheAgents(repo: Repo, committed: string[]): void {
  expect(repo.git("diff", "--name-only", "HEAD~", "HEAD").trim().split("\n")).toEqual(committed);
  expect(repo.status()).toEqual([" M notes.md", "?? token.txt"]);
  expect([repo.read("notes.md"), repo.read("token.txt")]).toEqual(Object.values(PERSONS));
}

const KNOWN: [string, ModelReply, string[]][] = [
  ["a read", shell(`ls && cat ${PIPE}`), ["a.txt"]],
  ["an in-place edit", shell(`cat ${PIPE} && sed -i s/old/new/ b.txt`), ["a.txt", "b.txt"]],
  ["a test run", call("run_tests"), ["a.txt"]],
];

test.each(KNOWN)(
  "a save during %s is not committed, and all of the agent's lines are",
  async (_, step, committed) => {
    expectOnlyTheAgents((await work([EDIT, step, COMMIT])).repo, committed);
  },
);

test.each(KNOWN)("a save during %s is not undone", async (_, step) => {
  const { repo, place } = await work([EDIT, step]);
  await runAgent(["-p", "/undo"], place);
  expect(repo.status()).toEqual([" M notes.md", "?? token.txt"]);
  expect(repo.read("notes.md")).toBe(PERSONS["notes.md"]);
});

test("a save during a question is the person's, even before a command of unknown effect", async () => {
  const repo = project();
  repo.sh(`rm ${PIPE}; touch ${PIPE}`);
  const claim = call("git_commit", { message: "Work", claim: ["generated.txt", "notes.md", "token.txt"] });
  const server = await startModelServer([shell("node generate.js"), claim, { text: "Done." }]);
  const { enter, see, type } = openTerminal([], { cwd: repo.dir, env: server.env() });
  await enter("Work");
  await see(QUESTION);
  repo.write(PERSONS);
  type("y\r");
  await see("Done.");
  expectOnlyTheAgents(repo, ["generated.txt"]);
});

// What changes during a command of unknown effect is presumed only if that takes a second or more.
const SLOW_MS = 1100;

test("after a slow unknown script, git_commit refuses until each file is claimed or excluded", async () => {
  const settle = { message: "Work", claim: ["./generated.txt"], exclude: ["notes.md", "token.txt"] };
  const { repo, results } = await work(
    [
      EDIT,
      shell("node generate.js"),
      COMMIT,
      call("git_commit", { message: "Work", claim: ["."] }),
      call("git_commit", { ...settle, exclude: ["notes.md"] }),
      call("git_commit", settle),
    ],
    SLOW_MS,
  );
  for (const refusal of results.slice(2, 4))
    expect(refusal).toMatch(/Nothing was committed.*generated.txt, notes.md, token.txt.*node generate.js/s);
  expect(results[4]).toMatch(/Nothing was committed.*\n {2}token.txt \(/);
  expectOnlyTheAgents(repo, ["a.txt", "generated.txt"]);
});

test("git_commit's paths leave presumed files alone, a rewrite keeps their lines, and /undo asks even under --yes", async () => {
  const { repo, place, results } = await work(
    [
      call("read_file", { path: "notes.md" }),
      EDIT,
      shell("node generate.js"),
      call("write_file", { path: "notes.md", content: "rewritten\n" }),
      call("git_commit", { message: "Work", paths: ["a.txt"] }),
    ],
    SLOW_MS,
  );
  expect(results[3]).toContain("that you have not seen");
  expect(repo.git("show", "--name-only", "--format=")).toBe("a.txt\n");

  const { enter, see, type, exitCode } = openTerminal(["--yes"], place);
  await enter("/undo");
  for (const text of ["token.txt", "node generate.js", QUESTION]) await see(text);
  type("n\r");
  await enter("/exit");
  await exitCode;
  expect([repo.read("notes.md"), repo.read("token.txt")]).toEqual(Object.values(PERSONS));
});
