import { GitCommitGuard } from "@handrail/commit-guard";
import { withLock } from "@handrail/durable-file";
import { expect, test } from "vitest";
import { checkLocksAreFree, checkRepository } from "../src/checks/leftovers.js";
import { checkIndexFollows, checkLines, checkOwners } from "../src/checks/lines.js";
import { checkMessages, checkRuns } from "../src/checks/stored.js";
import { write } from "../src/person.js";
import { statement } from "../src/world/text.js";
import { World } from "../src/world/world.js";

const MINE = "one.js";
const AGENTS = "two words.js";
const TURN = "PROMPT_0_";

/** The person has a staged line in one file, and an agent has a finished one in another. */
async function scene() {
  const world = new World(1);
  const { repo, account } = world;
  const guard = new GitCommitGuard(repo.dir);
  write(world, MINE);
  repo.git("add", MINE);
  account.person.staged.add("PERSON_1_");
  const append = (file, text) => repo.write({ [file]: `${repo.read(file)}${text}\n` });
  await guard.track(() => append(AGENTS, statement("AGENT_0_")), { paths: [AGENTS] });
  account.finish(account.begin({ tag: "AGENT_0_", file: AGENTS, by: "agent", turn: TURN }));
  return { world, repo, account, guard, append };
}

type Harm = (given: Awaited<ReturnType<typeof scene>>) => unknown;

test.each<[string, (world: World) => unknown, Harm, string]>([
  ["a committed line of the person's", checkLines, ({ repo }) => repo.git("commit", "-mx"), "lines in HEAD"],
  [
    "a line of the person's on another branch",
    checkLines,
    ({ repo }) => repo.sh("git branch other $(git commit-tree -p HEAD -m x $(git write-tree))"),
    "on branches",
  ],
  ["a lost line of the person's", checkLines, ({ repo }) => repo.git("restore", "-sHEAD", MINE), "on disk"],
  ["a doubled one", checkLines, ({ append }) => append(MINE, statement("PERSON_1_")), "Extra: [PERSON_1_]"],
  ["an unstaged one", checkLines, ({ repo }) => repo.git("reset"), "in the index"],
  ["a torn statement", checkLines, ({ append }) => append(MINE, '  "x",'), "torn"],
  ["an undo that nobody asked for", checkLines, ({ guard }) => guard.undo(), "Missing: [AGENT_0_]"],
  [
    "an undo that leaves its line",
    checkLines,
    ({ account }) => account.finishUndo(TURN),
    "Extra: [AGENT_0_]",
  ],
  [
    "a redo that brings nothing back",
    checkLines,
    async ({ account, guard }) => {
      account.beginUndo(TURN);
      await guard.undo();
      account.finishRedo(TURN);
    },
    "Missing: [AGENT_0_]",
  ],
  ["a commit of what was not selected", checkLines, ({ guard }) => guard.commit("x"), "Extra: [AGENT_0_]"],
  ["a commit that omits a line", checkLines, ({ account }) => account.finishCommit(() => true), "(inHead)"],
  [
    "an index that would revert a commit",
    checkIndexFollows,
    ({ account }) => account.finishCommit(() => true),
    "would revert",
  ],
  [
    "a save that is taken for the agent's",
    checkOwners,
    ({ guard, world }) => guard.track(() => write(world, AGENTS)),
    "Extra: [PERSON_2_]",
  ],
  [
    "a step that is taken for the person's",
    checkOwners,
    ({ guard }) => guard.assign({ paths: [AGENTS] }, "person"),
    "lacks",
  ],
  [
    "a conflict",
    checkOwners,
    ({ guard, repo }) => guard.track(() => repo.sh(`sed -i 's/PERSON_1_/other/' ${MINE}`)),
    "conflicts",
  ],
  ["a lost message", checkMessages, ({ account }) => account.acknowledged.add(TURN), "not stored"],
  ["a lost run", checkRuns, ({ account }) => account.runLines.set("TASK_0_", ["RUN_0_"]), "is lost"],
  ["a stray branch", checkRuns, ({ repo }) => repo.git("branch", "handrail/stray"), "no run"],
  ["a lock of git's", checkRepository, ({ repo }) => repo.write({ ".git/index.lock": "" }), "index.lock"],
  ["litter", checkRepository, ({ repo }) => repo.write({ "one.js.tmp": "" }), "one.js.tmp"],
])("the checks notice %s", async (_what, check, harm, message) => {
  const given = await scene();
  await check(given.world);

  await harm(given);

  await expect(async () => check(given.world)).rejects.toThrow(message);
});

test("the checks notice a lock that is still held", async () => {
  const world = new World(1);

  const check = withLock(world.repo.path(".git/held"), () => checkLocksAreFree(world));

  await expect(check).rejects.toThrow("still held");
});
