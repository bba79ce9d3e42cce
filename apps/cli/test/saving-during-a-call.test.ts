import { setTimeout as delay } from "node:timers/promises";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { handrail, sendEvent } from "./handrail.js";
import { payloads } from "./hosts.js";
import { addedLines, expectPersonsWorkIntact, makeDirtyCheckout } from "./persons-checkout.js";

/** What changes during a step of over a second is only presumed to be the agent's. */
const SLOW_MS = 1100;

test("no line that the person saves during a call is committed or removed unasked, and all of the agent's are", async () => {
  const repo = makeDirtyCheckout(tmpWorkspace());
  const { shell, edit, prompt } = payloads("claude", repo.dir, "saving");
  const send = async (event: object) =>
    expect(await sendEvent("claude", event, "--guard")).toMatchObject({
      exitCode: 0,
      stdout: "",
      stderr: "",
    });
  const change = (path: string, from: string, to: string) =>
    repo.write({ [path]: repo.read(path).replace(from, to) });
  const during = async (command: string, happens: () => unknown) => {
    await send(shell(command, command).before);
    await happens();
    await send(shell(command, command).after);
  };
  const asModel = (...args: string[]) =>
    handrail(repo.dir, args, { env: { CLAUDE_CODE_SESSION_ID: "saving" } });
  await send(prompt);

  await during("ls -la | head", () => change("b.txt", "line 2.", "PERSON read"));
  const sed = "sed -i 's/line 5./AGENT sed/' a.txt";
  await during(sed, () => [repo.sh(sed), change("b.txt", "line 6.", "PERSON in-place")]);
  await during("npx vitest run", () => repo.write({ "token.txt": "PERSON tests\n" }));

  const { before, after } = edit(repo.path("shared.txt"));
  await send(before);
  change("shared.txt", "line 8.", "PERSON prompt");
  const originalFile = repo.read("shared.txt");
  change("shared.txt", "line 15.", "AGENT edit");
  await send({ ...after, tool_response: { originalFile }, duration_ms: 5 });

  await during("./generate", async () => {
    repo.write({ "made.txt": "AGENT script\n" });
    change("sub/c.txt", "line 4.", "PERSON script");
    await delay(SLOW_MS);
  });

  for (const args of [["commit", "-m", "Agent"], ["undo"]]) {
    const { exitCode, stdout, stderr } = await asModel(...args);
    expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining("sub/c.txt")]);
  }
  await asModel("claim", "made.txt");
  expect(await asModel("commit", "-m", "Agent", "--exclude", "sub/c.txt")).toMatchObject({ exitCode: 0 });

  expect(addedLines(repo.git("show"))).toEqual(["AGENT edit", "AGENT script", "AGENT sed"]);
  expect(addedLines(repo.git("diff"))).toEqual(
    ["in-place", "prompt", "read", "script", "unstaged"].map((when) => `PERSON ${when}`),
  );
  expect(repo.read("token.txt")).toBe("PERSON tests\n");
  expectPersonsWorkIntact(repo);
});
