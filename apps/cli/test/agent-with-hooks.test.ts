import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson, PERSONS_WORK, sendEvent } from "./handrail.js";
import { HOSTS, payloads } from "./hosts.js";

async function callTool(host: string, call: { before: object; after: object }, act: () => unknown) {
  expect(await sendEvent(host, call.before)).toMatchObject({ exitCode: 0, stderr: "" });
  act();
  expect(await sendEvent(host, call.after)).toMatchObject({ exitCode: 0, stderr: "" });
}

test.each(HOSTS)("%s: shell and file edits are committed, and the person's are not", async (host) => {
  const repo = dirtyRepo();
  const { shell, edit } = payloads(host, repo.dir);
  const command = "sed -i s/three/THREE/ app.txt";

  await callTool(host, shell(command, "call-1"), () => repo.sh(command));
  repo.write({ "notes.txt": "written between two tools\n" });
  await callTool(host, edit(repo.path("sub/lib.txt"), "call-2"), () =>
    repo.write({ "sub/lib.txt": "agent\n", "staged.txt": "saved during a file tool\n" }),
  );

  expect(await handrailJson(repo.dir, "commit", "-m", "Agent")).toMatchObject({
    id: "session-1",
    status: "committed",
    paths: ["app.txt", "sub/lib.txt"],
  });
  expect(repo.git("show", "HEAD:app.txt")).toBe("one\ntwo\nTHREE\n");
  expect(repo.status()).toEqual([" M app.txt", "MM staged.txt", "?? notes.txt"]);
});

test.each(HOSTS)("%s: undo takes back one prompt's work, with what it destroyed", async (host) => {
  const repo = dirtyRepo();
  const { shell, prompt } = payloads(host, repo.dir);
  const run = (command: string) => callTool(host, shell(command, command), () => repo.sh(command));
  await run("touch first");
  await sendEvent(host, prompt);
  await run("rm notes.txt");
  await run("touch second");

  expect(await handrailJson(repo.dir, "undo")).toMatchObject({
    status: "done",
    paths: ["notes.txt", "second"],
  });

  expect(repo.read("notes.txt")).toBe("mine\n");
  expect([repo.exists("first"), repo.exists("second")]).toEqual([true, false]);
});

test("an agent that moves to a subfolder, or comes through a symlink, keeps one record", async () => {
  const repo = dirtyRepo();
  const link = join(tmpWorkspace(), "link");
  symlinkSync(repo.dir, link);

  await callTool("claude", payloads("claude", repo.path("sub")).shell("touch ../a"), () =>
    repo.write({ a: "" }),
  );
  await callTool("claude", payloads("claude", link).edit(join(link, "new/b"), "2"), () =>
    repo.write({ "new/b": "" }),
  );

  expect(await handrailJson(repo.path("sub"), "diff")).toMatchObject({ paths: ["a", "new/b"] });
});

test("of several agents' records the latest is used and named, and --id picks another", async () => {
  const repo = dirtyRepo();
  await callTool("claude", payloads("claude", repo.dir, "aaa-1").shell("x"), () => repo.write({ a: "" }));
  await callTool("codex", payloads("codex", repo.dir, "bbb-2").shell("x"), () => repo.write({ b: "" }));

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({
    id: "bbb-2",
    otherIds: ["aaa-1"],
    paths: ["b"],
  });
  expect((await handrail(repo.dir, ["commit", "--id", "aaa", "-m", "A"])).stdout).toContain("Record: aaa-1");
  expect(repo.status()).toEqual([...PERSONS_WORK.slice(0, 2), "?? b", "?? notes.txt"]);
  expect(await handrail(repo.dir, ["undo", "--id", "ccc"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("bbb-2"),
  });
});
