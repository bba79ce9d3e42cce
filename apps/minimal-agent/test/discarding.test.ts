import { startModelServer, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";
import { QUESTION, talk } from "./terminal.js";

const shell = (command: string, more = {}) => call("run_shell", { command, ...more });
const RESET = shell("git reset -q --hard");

function dirtyRepo() {
  const repo = tmpRepo({ "a.txt": "one\n" });
  repo.write({ "a.txt": "mine\n" });
  return repo;
}

test("a discard of the person's work asks each time, also after always", async () => {
  const script = [shell("true"), RESET, RESET, RESET, { text: "Done." }];
  const { repo, server, enter, see, type } = await talk(script);
  repo.write({ "a.txt": "mine\n" });
  await enter("Go");
  await see(QUESTION);
  type("a\r");
  await see("Your uncommitted work in: a.txt");
  for (const answer of ["a", "n", "y"]) {
    await see(`[y]es, or [n]o ${QUESTION}`);
    expect(repo.read("a.txt")).toBe("mine\n");
    type(`${answer}\r`);
  }
  // With nothing at stake any more, "always" covers the third.
  await see("Done.");
  expect(server.requests[2]?.results[1]).toMatch(/not approved.*\/undo/s);
  expect(repo.read("a.txt")).toBe("one\n");
});

test("under --yes it runs, both are told what it took, and /undo brings that back", async () => {
  const repo = dirtyRepo();
  const server = await startModelServer([RESET, { text: "Done." }]);
  const place = { cwd: repo.dir, env: server.env() };

  const { stderr } = await runAgent(["-p", "Reset", "--yes"], place);

  expect(repo.read("a.txt")).toBe("one\n");
  for (const told of [stderr, server.requests[1]?.results[0]])
    expect(told).toMatch(/discarded.*a\.txt.*\/undo/);
  await runAgent(["-p", "/undo"], place);
  expect(repo.read("a.txt")).toBe("mine\n");
});

test.each([
  ["without --yes", ["-p", "Reset"], () => RESET],
  ["in the background", ["-p", "Reset", "--yes"], () => shell("git reset --hard", { background: true })],
  ["where undo cannot help", ["-p", "Reset", "--yes"], () => shell("rm -rf .git")],
  ["by a sub-agent", ["-p", "/bg Reset", "--yes"], (main: string) => shell(`git -C ${main} reset --hard`)],
  [
    "as a sub-agent's commit",
    ["-p", "/bg Go", "--yes"],
    (main: string) => shell(`cd ${main} && git add -A && git commit -m All`),
  ],
  ["as a sub-agent's use of the stash", ["-p", "/bg Go", "--yes"], () => shell("git stash; git stash pop")],
])("it is refused %s", async (_, args, reply) => {
  const repo = dirtyRepo();
  repo.sh("git stash -q && echo mine > a.txt");
  const state = () => [repo.read("a.txt"), repo.head(), repo.git("stash", "list")];
  const before = state();
  const server = await startModelServer([reply(repo.dir), { text: "Done." }]);
  await runAgent(args, { cwd: repo.dir, env: server.env() });
  expect(server.requests[1]?.results[0]).toContain("Blocked");
  expect(state()).toEqual(before);
});

test("a sub-agent that works in place cannot discard either", async () => {
  const repo = dirtyRepo();
  const server = await startModelServer(({ prompt, step }) => {
    if (step > 0) return { text: "Done." };
    return prompt === "Delegate" ? call("subagent", { task: "Reset", isolation: "none" }) : RESET;
  });
  await runAgent(["-p", "Delegate", "--yes"], { cwd: repo.dir, env: server.env() });
  expect(server.requests.flatMap(({ results }) => results)).toContainEqual(
    expect.stringContaining("Blocked"),
  );
  expect(repo.read("a.txt")).toBe("mine\n");
});
