import { waitFor } from "@handrail/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { AGENTS, type AgentName, chosen } from "./agents/agents.js";
import type { Call } from "./model/wires.js";
import { keepAsFixture } from "./recording.js";
import { openScreen } from "./screen.js";
import { World } from "./world.js";

/** On a real terminal, the agent asks before a call. The person saves a line in `path`, and then allows it. */
async function saveWhileAsked(
  name: AgentName,
  path: string,
  callsIn: (world: World) => Call[],
): Promise<World> {
  const world = await World.create(name);
  const { args, env, question = /$^/ } = world.agent.interactive ?? {};
  await world.install();
  let isOver = false;
  const finish = (): void => {
    isOver = true;
  };
  world.model.scripts.main = [...callsIn(world), finish];
  const screen = openScreen(world, args?.("SCRIPT_main") ?? [], env);
  onTestFinished(() => screen.close());
  await screen.shows(question);
  world.save(path, "line 8.", "PERSON meanwhile");
  await screen.answer("\r");
  await waitFor("the call to end", () => isOver);
  return world;
}

/** What each host itself does when the file has changed since it asked. */
const AFTER_A_SAVE: Partial<Record<AgentName, string[]>> = {
  // These two write the text that they made before they asked.
  copilot: ["AGENT edit"],
  opencode: ["AGENT edit"],
  // It refuses the edit.
  qwen: ["PERSON meanwhile"],
};

describe.each(chosen().filter((name) => AGENTS[name].interactive))("%s", (name) => {
  const { edit, shell } = AGENTS[name];

  test("prompt for an edit: a save in the same file is not taken for the agent's", async () => {
    const world = await saveWhileAsked(name, "shared.txt", ({ repo }) =>
      edit(repo.path("shared.txt"), "line 15.", "AGENT edit"),
    );

    const onDisk = AFTER_A_SAVE[name] ?? ["PERSON meanwhile", "AGENT edit"];
    expect(world.repo.read("shared.txt").match(/PERSON meanwhile|AGENT edit/g)).toEqual(onDisk);
    const { lines, uncertain = false } = await world.changes();
    expect([lines, uncertain]).toEqual([onDisk.filter((line) => line.startsWith("AGENT")), false]);
    if (onDisk.length === 2) keepAsFixture(world, "permission-prompt");
  });

  test("prompt for a command: a save is the person's or, where the host gives no start, is asked about", async () => {
    const script = shell(`node -e 'fs.writeFileSync("made.txt", "AGENT script\\n")'`);
    const escalation = name === "codex" && {
      sandbox_permissions: "require_escalated",
      justification: "Write",
    };
    const world = await saveWhileAsked(name, "b.txt", () => [
      { ...script, args: Object.assign({}, script.args, escalation) },
    ]);

    if (["codex", "gemini", "copilot"].includes(name)) {
      expect(await world.changes()).toMatchObject({
        lines: ["AGENT script", "PERSON meanwhile"],
        uncertain: true,
      });
    } else await world.expectRecorded("AGENT script");
  });
});
