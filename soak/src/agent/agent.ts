import { createInterface } from "node:readline";
import { startModelServer } from "@handrail/testkit";
import { countDown, type Doom, wasKilled } from "../kill.js";
import type { World } from "../world/world.js";
import { type Errand, ScriptedModel } from "./model.js";

/** The built minimal-agent works until it is killed. Gives what it was doing. */
export function work(world: World): Promise<string | undefined> {
  const { dice } = world;
  const turn = world.tag("PROMPT");
  const moment = dice.below(10);
  const delayMs = dice.below(moment === 0 ? 500 : dice.pick([20, 80, 250]));
  return runAgent(world, { kind: "work", turn }, ["-p", turn], { moment, delayMs });
}

/** It repairs, and may finish before the kill comes. */
export function repair(world: World): Promise<string | undefined> {
  const { dice } = world;
  const turn = world.tag("TASK");
  const gate = `setsid sleep 120 & sleep 0.05; test -e ${world.bin}/${turn}`;
  const doom = { moment: 1 + dice.below(3), delayMs: dice.below(dice.pick([20, 80, 250])) };
  return runAgent(world, { kind: "repair", turn }, ["repair", "--gate", gate], doom);
}

/** It resumes the conversation and commits. */
export async function resumeAndCommit(world: World): Promise<void> {
  const turn = world.tag("PROMPT");
  await runAgent(world, { kind: "commit", turn }, ["-p", turn]);
}

export async function resumeRun(world: World, runId: string): Promise<void> {
  await runAgent(world, { kind: "commit", turn: "" }, ["-p", `/runs resume ${runId}`]);
}

/** The start is moment 0, and each reply or tool call is one more. */
async function runAgent(
  world: World,
  errand: Errand,
  args: string[],
  doom?: Doom,
): Promise<string | undefined> {
  const model = new ScriptedModel(world, errand);
  const server = await startModelServer(async (request) => {
    const reply = await model.reply(request);
    if (request.tools.includes("subagent")) tick();
    return reply;
  });
  const flags = ["--yes", "--json", ...(world.account.acknowledged.size > 0 ? ["--continue"] : [])];
  const program = world.start("minimal-agent", [...args, ...flags], { env: server.env("anthropic") });
  const tick = countDown(program, doom);
  tick();

  let doing = "start-up";
  createInterface(program.child.stdout).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.type === "tool-end") model.noteResult(event.id, event.result);
    if (event.type === "tool-start") tick();
    doing = event.type === "tool-start" ? event.tool : event.type === "output" ? doing : "between calls";
  });
  const ended = await program.finished;
  await model.close();
  server.close();
  // On a starved machine a gate's daemon can take too long to die. The repair says so, and the checks see it gone.
  if (ended.signal === null && ended.stdout.includes('"status":"cleanup-unverified"')) return undefined;
  if (!wasKilled(ended)) return undefined;
  return `minimal-agent: ${errand.kind === "repair" ? "repair" : doing}`;
}
