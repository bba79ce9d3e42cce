import { fileURLToPath } from "node:url";
import { runProgram, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { type Scene, setScene } from "./harness.js";

const TERMINAL_AGENT = fileURLToPath(new URL("../../minimal-agent/bin/minimal-agent.js", import.meta.url));

async function inTerminal(
  { model, repo, stateDir }: Scene,
  input: string,
  ...args: string[]
): Promise<boolean> {
  const env = { ...model.env(), MINIMAL_AGENT_DIR: stateDir };
  const { exitCode } = await runProgram(process.execPath, [TERMINAL_AGENT, ...args], {
    cwd: repo.dir,
    env,
    input,
  });
  return exitCode === 0;
}

function lastHistory({ model }: Scene): string[] {
  return model.requests.at(-1)?.history.flatMap((item) => (item.kind === "user" ? item.text : [])) ?? [];
}

test("a terminal session goes on in the chat, and back in the terminal once the chat is idle", async () => {
  const scene = await setScene();
  const { chat, start } = scene;
  expect(await inTerminal(scene, "at the desk")).toBe(true);
  await start({ TGBOT_IDLE_SECONDS: "0.1" });
  chat.say("/sessions");
  const id = /^\s*(\S+).*at the desk/m.exec((await chat.expect("at the desk")).text)?.[1] ?? "";
  chat.say(`/resume ${id}`);
  chat.say("on the train");
  await chat.expect("Echo: on the train");

  await waitFor("the session to be free", () => inTerminal(scene, "back again", "--resume", id));
  chat.say("and out");
  await chat.expect("Echo: and out");
  expect(lastHistory(scene)).toEqual(["at the desk", "on the train", "back again", "and out"]);
});

test("/clear starts afresh, and a path is a prompt, not a command", async () => {
  const scene = await setScene();
  await scene.start();
  for (const text of ["first", "/Clear", "/etc/hosts is wrong"]) scene.chat.say(text);
  await scene.chat.expect("Echo: /etc/hosts is wrong");
  expect(lastHistory(scene)).toEqual(["/etc/hosts is wrong"]);
});
