import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";
import { toolbox } from "./tools/toolbox.js";

const path = "a.txt";

test("a file that holds the key is not written back with the key redacted", async () => {
  const repo = tmpRepo({ ".gitignore": ".env\n" });
  repo.write({ ".env": "KEY=sk-loopback-0123456789\nPORT=1\n" });
  const app = await startAgent(
    [
      call("run_shell", { command: "cat .env" }),
      call("write_file", { path: ".env", content: "KEY=[redacted]\nPORT=2\n" }),
      call("edit_file", { path: ".env", old_string: "PORT=1", new_string: "PORT=3" }),
      {},
    ],
    { workspace: repo.dir },
  );

  await app.send("Change the port");

  expect(app.lastRequest().results.slice(0, 2)).toEqual([
    expect.stringContaining("never write that word"),
    expect.stringContaining("holds a key"),
  ]);
  expect(JSON.stringify(app.lastRequest().body)).not.toContain("sk-loopback");
  expect(repo.read(".env")).toBe("KEY=sk-loopback-0123456789\nPORT=3\n");
});

test("a line that the person saved after the model's read is not overwritten unseen", async () => {
  const repo = tmpRepo({ [path]: "one\r\n" });
  const tools = toolbox(repo.dir);
  await tools.call("read_file", { path });
  repo.write({ [path]: "one\r\nPERSON\r\n" });
  await tools.call("edit_file", { path, old_string: "one", new_string: "two" });

  expect(await tools.call("write_file", { path, content: "three\n" })).toMatchObject({
    status: "error",
    output: expect.stringMatching(/drop 1 line .* line 2/),
  });
  expect(repo.read(path)).toBe("two\r\nPERSON\r\n");
  await tools.call("read_file", { path });
  expect(await tools.call("write_file", { path, content: "three\n" })).toMatchObject({ status: "ok" });
});

test.each([
  ["past the page that was read", Array.from({ length: 2001 }, (_, line) => line).join("\n")],
  ["that was shown cut", "x".repeat(20_000)],
])("a line %s is not lost when the model writes back what it saw", async (_name, text) => {
  const repo = tmpRepo({ [path]: text });
  const tools = toolbox(repo.dir);
  const { output } = await tools.call("read_file", { path });

  expect(await tools.call("write_file", { path, content: output })).toMatchObject({ status: "error" });
  expect(repo.read(path)).toBe(text);
});

test("the model may rewrite what it wrote itself, by any tool, and what /undo brought back", async () => {
  const repo = tmpRepo({ [path]: "one\n" });
  const tools = toolbox(repo.dir);
  const write = async (content: string) => (await tools.call("write_file", { path, content })).status;

  expect(await write("two\n")).toBe("ok");
  await tools.guard.undo();
  expect(await write("three\n")).toBe("ok");
  await tools.call("edit_file", { path, old_string: "three", new_string: "four" });
  expect(await write("five\n")).toBe("ok");
  await tools.call("run_shell", { command: `echo six >> ${path}` });
  expect(await write("seven\n")).toBe("ok");
});
