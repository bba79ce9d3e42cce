import { tmpRepo } from "@handrail/testkit";
import { type generateText, jsonSchema, tool } from "ai";
import { expect, expectTypeOf, test } from "vitest";
import { guardTools, ToolGuard, ToolRefusedError } from "../src/index.js";

const repo = tmpRepo({ "a.txt": "a\n" });
const guard = new ToolGuard({ cwd: repo.dir });
const inputSchema = jsonSchema<{ path: string }>({ type: "object" });
const tools = {
  read: tool({ inputSchema, execute: ({ path }) => repo.read(path) }),
  stream: tool({
    inputSchema,
    async *execute({ path }) {
      yield "working";
      repo.write({ [path]: "agent\n" });
      yield "written";
    },
  }),
};
const options = { toolCallId: "1", messages: [] };

test("a tool that streams is recorded to its end, and one that is not described is left as it is", async () => {
  const guarded = guardTools(tools, guard, { stream: ({ path }) => ({ paths: [path] }) });
  expectTypeOf(guarded).toExtend<Parameters<typeof generateText<typeof tools>>[0]["tools"]>();
  expect(guarded.read).toBe(tools.read);
  expect(await guarded.stream.execute?.({ path: "b.txt" }, options)).toBe("written");
  expect((await (await guard.commitGuard()).changes()).paths).toEqual(["b.txt"]);
});

test("a refusal is thrown, and the tool does not run", async () => {
  const guarded = guardTools(tools, guard, { stream: () => ({ command: "rm -rf .git" }) });
  await expect(guarded.stream.execute?.({ path: "c.txt" }, options)).rejects.toBeInstanceOf(ToolRefusedError);
  expect(repo.exists("c.txt")).toBe(false);
});

test("a mistake in `describe` is named, rather than leaving a tool unguarded", async () => {
  expect(() => guardTools(tools, guard, { steam: () => ({}) } as object)).toThrow(/^tools\.steam must be/);
  const guarded = guardTools(tools, guard, { stream: () => ({ command: undefined }) });
  await expect(guarded.stream.execute?.({ path: "c.txt" }, options)).rejects.toThrow(
    /^call\.command must be/,
  );
});
