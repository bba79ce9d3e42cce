import { type ModelReply, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";

const MANIFEST = '{ "scripts": { "test": "sh test/check.sh" } }\n';

async function repairing(reply: ModelReply, protect = false) {
  const repo = tmpRepo({
    "package.json": MANIFEST,
    "test/check.sh": "grep right answer.txt || { echo the answer is wrong; exit 1; }\n",
    "answer.txt": "wrong\n",
  });
  const app = await startAgent(({ step }) => (step === 0 ? reply : {}), {
    workspace: repo.dir,
    protect: protect ? [repo.dir] : [],
  });
  return { repo, app };
}

test("/repair fixes the project's tests, and its edits can be committed", async () => {
  const { repo, app } = await repairing(call("write_file", { path: "answer.txt", content: "right\n" }));

  expect(await app.command("/repair")).toMatchObject({ status: "ok" });
  await app.command("/commit");

  expect(app.server.requests[0].prompt).toContain("the answer is wrong");
  expect(app.events[0]).toMatchObject({ text: expect.stringMatching(/Protected.*tests/) });
  expect(app.notices).toEqual([]);
  expect([repo.git("show", "HEAD:answer.txt"), repo.status()]).toEqual(["right\n", []]);
});

test.each([
  ["test/check.sh", "true\n"],
  ["package.json", MANIFEST.replace("sh test/check.sh", "true")],
])("a repair that rewrites %s does not pass", async (path, content) => {
  const { app } = await repairing(call("write_file", { path, content }));

  expect(await app.command("/repair npm test")).toMatchObject({
    status: "error",
    text: expect.stringContaining(path),
  });
});

test("a model failure fails the repair, with its cause", async () => {
  const { app } = await repairing({ status: 401, message: "No" });

  expect(await app.command("/repair false")).toMatchObject({
    status: "error",
    text: expect.stringContaining("rejected the key"),
  });
  expect(app.server.requests).toHaveLength(1);
});

test("a gate that would rewrite a protected checkout is not run", async () => {
  const { repo, app } = await repairing({}, true);
  repo.write({ "answer.txt": "the person's\n" });

  expect(await app.command("/repair git checkout . && npm test")).toMatchObject({ status: "error" });
  expect(repo.read("answer.txt")).toBe("the person's\n");
});
