import assert from "node:assert/strict";
import { repair, resumeAndCommit, resumeRun, work } from "./agent/agent.js";
import { checkLocksAreFree, checkProcesses, checkRepository } from "./checks/leftovers.js";
import { checkIndexFollows, checkLines, checkOwners } from "./checks/lines.js";
import { checkMessages, checkRuns } from "./checks/stored.js";
import { commitAll, commitHunks, commitPart, redo, undo } from "./commands.js";
import { personActs, personDoes, stage } from "./person.js";
import { secondAgentWorks } from "./second-agent.js";
import type { World } from "./world/world.js";

/** Runs a program, and gives what it was doing if the kill came before its end. */
type Scene = (world: World) => Promise<string | undefined>;

const AGENTS: readonly [Scene, ...Scene[]] = [work, work, work, work, work, repair];
const OTHERS: readonly [Scene, ...Scene[]] = [
  secondAgentWorks,
  secondAgentWorks,
  secondAgentWorks,
  undo,
  undo,
  undo,
  redo,
  redo,
  commitPart,
  commitPart,
  commitHunks,
];

/** Kills a program `kills` times in one checkout, and yields what it was doing each time. Throws on a broken promise. */
export async function* soak(world: World, kills: number): AsyncGenerator<string> {
  for (let left = kills; left > 0; ) {
    const scene = world.dice.pick([...AGENTS, ...OTHERS]);
    const before = world.story.length;
    const doing = await scene(world);
    if (world.story.length === before) continue;
    if (doing) {
      world.story.push(`KILLED in ${doing}`);
      left--;
      yield doing;
    }
    await checkAftermath(world);
    if (AGENTS.includes(scene)) await checkStored(world);
  }
  await finish(world);
}

async function checkAftermath(world: World): Promise<void> {
  await checkProcesses(world);
  world.busy.clear();
  await checkLocksAreFree(world);
  checkRepository(world);
  // The person comes back to the checkout before Handrail does.
  await personActs(world, { during: "a crash's aftermath" });
  await checkWork(world);
}

async function checkWork(world: World): Promise<void> {
  assert.ok(world.faults.length === 0, world.faults.join("\n"));
  await personDoes(world, "pop", { during: "a pause" });
  checkLines(world);
  await checkOwners(world);
}

async function checkStored(world: World): Promise<void> {
  await checkMessages(world);
  const [interrupted] = await checkRuns(world);
  if (!interrupted || world.dice.below(3) > 0) return;
  await resumeRun(world, interrupted);
  await checkRuns(world);
  await checkWork(world);
}

/** All that was undone comes back, the conversation resumes, and all of the agents' work is committed. */
async function finish(world: World): Promise<void> {
  while (world.account.undone.size > 0) await redo(world, { spare: true });
  await checkWork(world);
  await resumeAndCommit(world);
  await checkWork(world);
  // This settles any conflict with a staged layout.
  for (const file of world.account.formatted) stage(world, file);
  await commitAll(world);
  await checkWork(world);
  checkIndexFollows(world);
}
