import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { agentOfShell, findAgent } from "../src/index.js";
import { agent, dirtyRepo } from "./agent.js";

const contextOf = (reply: { hookSpecificOutput?: unknown }): string | undefined =>
  Object(reply.hookSpecificOutput).additionalContext;

test("the model gets three lines once, though two hooks fire, and again when it has forgotten them", async () => {
  const { send } = agent("claude", dirtyRepo().dir, { program: ["/a node", "/handrail.js"], env: {} });

  const replies = await Promise.all([send("SessionStart"), send("SessionStart")]);

  expect(replies.flatMap((reply) => contextOf(reply)?.split("\n") ?? [])).toEqual([
    expect.stringContaining("Handrail"),
    expect.stringContaining("`'/a node' /handrail.js commit -m"),
    expect.stringContaining("undo"),
  ]);
  expect(await send("SessionStart", { source: "resume" })).toEqual({});
  expect(contextOf(await send("SessionStart", { source: "compact" }))).toContain("commit -m");
  expect(await agent("claude", tmpWorkspace()).send("SessionStart")).toEqual({});
});

test("it hears of each undo once, at the next prompt", async () => {
  const repo = dirtyRepo();
  const { send, call, record } = agent("claude", repo.dir);
  const prompt = async () => contextOf(await send("UserPromptSubmit", { prompt: "Go on" }));
  await call("Write", { file_path: "new.txt" }, () => repo.write({ "new.txt": "new\n" }));
  expect(await prompt()).toBeUndefined();

  await (await record(repo.dir)).undo();

  expect([await prompt(), await prompt()]).toEqual([expect.stringMatching(/undone.*"new\.txt"/), undefined]);
});

test("a shell belongs to the agent that names it, or else to the one that is running handrail", async () => {
  const { dir: cwd } = dirtyRepo();
  const [caller, other] = [agent("gemini", cwd), agent("gemini", cwd)];
  const run = (who: typeof caller, command: string) =>
    who.send("BeforeTool", { tool_name: "run_shell_command", tool_input: { command } });
  const whose = (env: NodeJS.ProcessEnv) => agentOfShell({ cwd, env });
  await caller.send("BeforeAgent", { model: "pro" });
  await run(caller, "handrail commit -m Mine");
  await run(other, "./generate");

  expect(await whose({})).toBeUndefined();
  expect(await whose({ CODEX_SESSION_ID: "c" })).toEqual({ host: "codex", id: "c" });
  expect(await whose({ GEMINI_CLI: "1" })).toEqual({ host: "gemini", id: caller.id });
  expect(await whose({ GEMINI_CLI: "1", CLAUDE_CODE_SESSION_ID: "outer" })).toEqual({
    host: "gemini",
    id: caller.id,
  });
  expect(await findAgent(caller.id)).toEqual({ host: "gemini", model: "pro", folder: cwd });

  await run(other, "handrail undo");
  expect(await whose({ GEMINI_CLI: "1" })).toEqual({ host: "gemini", id: undefined });
});
