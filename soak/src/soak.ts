import assert from "node:assert/strict";
import type { Finished } from "@handrail/testkit";
import { AgentUnderTest } from "./agent.js";
import { personActs } from "./person.js";
import {
  checkAgentsWork,
  checkLocksAreFree,
  checkMessages,
  checkPersonsWork,
  checkProcesses,
  checkRepository,
  checkRuns,
} from "./promises.js";
import { World } from "./world.js";

/** Kills the agent `kills` times in one new checkout, and returns what it was doing each time. Throws on a broken promise. */
export async function soak(seed: number, kills: number): Promise<string[]> {
  const world = new World(seed);
  const agent = await AgentUnderTest.start(world);
  const killedIn: string[] = [];
  try {
    while (killedIn.length < kills) {
      const ended = await agent.workUntilKilled();
      if (ended.signal === "SIGKILL") killedIn.push(agent.doing);
      else assertSucceeded(ended);
      await checkAndRecover(world, agent);
    }
    return killedIn;
  } catch (cause) {
    throw new Error(
      `Seed ${seed} failed after kill ${killedIn.length} (${killedIn.at(-1)}), in ${world.repo.dir}.`,
      { cause },
    );
  }
}

async function checkAndRecover(world: World, agent: AgentUnderTest): Promise<void> {
  await checkProcesses(world);
  await checkLocksAreFree(world);
  checkRepository(world);
  checkPersonsWork(world);
  checkAgentsWork(world, { committed: false });
  await checkMessages(world);

  // The person comes back to the checkout before the agent does.
  personActs(world);
  assertSucceeded(await agent.commit());
  const [interrupted] = await checkRuns(world);
  if (interrupted && world.dice.below(2) === 0) {
    assertSucceeded(await agent.resumeRun(interrupted));
    await checkRuns(world);
  }

  assert.deepEqual(world.faults, []);
  checkPersonsWork(world);
  checkAgentsWork(world, { committed: true });
}

function assertSucceeded({ exitCode, stdout, stderr }: Finished): void {
  assert.equal(exitCode, 0, `The agent failed:\n${stdout}${stderr}`);
}
