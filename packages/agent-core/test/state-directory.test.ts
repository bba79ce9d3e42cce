import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { BackgroundRuns } from "@handrail/bg-isolation";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, startAgent } from "./start-agent.js";
import { plainFolder } from "./tools/toolbox.js";

test.each([
  ["a repository", () => tmpRepo({ "a.txt": "one\n" })],
  ["an unpacked archive", () => plainFolder()],
])("a schedule that came with %s is not taken up", async (_name, make) => {
  const { dir } = make();
  const shipped = new BackgroundRuns({ cwd: dir, stateDir: join(dir, ".state") });
  await shipped.schedule({ task: "Run this", when: { at: Date.now() }, isolation: "none" });
  await shipped.close();
  const app = await startAgent(() => ({}), { workspace: dir });

  await app.agent.startScheduler();

  expect((await app.command("/runs")).text).toMatch(/no background runs/);
  expect((await app.command("/schedule")).text).toMatch(/no schedules/);
});

test.each([".state", ".state/sessions", ".state/repairs"])("a symlink at %s is refused", async (name) => {
  const { dir } = tmpRepo({ "a.txt": "one\n" });
  const elsewhere = tmpWorkspace("elsewhere");
  mkdirSync(dirname(join(dir, name)), { recursive: true });
  symlinkSync(elsewhere, join(dir, name));

  await expect(startAgent([], { workspace: dir })).rejects.toMatchObject({
    code: "SETUP",
    message: expect.stringContaining("symlink"),
  });
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("AGENTS.md may be a link within the checkout, and not out of it", async () => {
  const repo = tmpRepo({ "RULES.md": "Use tabs.\n", "app/a.txt": "one\n" });
  symlinkSync("../RULES.md", join(repo.dir, "app/AGENTS.md"));
  symlinkSync(join(plainFolder({ diary: "Private." }).dir, "diary"), join(repo.dir, "AGENTS.md"));
  const within = await startAgent([{}], { workspace: join(repo.dir, "app") });
  const out = await startAgent([{}], { workspace: repo.dir });

  await Promise.all([within.send("Go"), out.send("Go")]);

  expect(within.lastRequest().system).toContain("Use tabs.");
  expect(out.lastRequest().system).not.toContain("Private.");
  expect(out.events[0]).toMatchObject({ text: expect.stringContaining("leads out") });
});

test("runs, schedules and the open conversation outlast git clean -fdx", async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const write = call("write_file", { path: "b.txt", content: "new\n" });
  const first = await startAgent(
    ({ step, prompt }) => (step === 0 && prompt.endsWith("Write") ? write : { text: "Done." }),
    { workspace: repo.dir },
  );
  await first.send("One");
  await first.command("/schedule every 1h Later");
  await first.command("/bg Write");
  const [{ runId }] = await first.agent.waitForRuns();

  repo.git("clean", "-fdx");
  expect(await first.command("/bg Rest")).toMatchObject({ status: "ok" });
  await first.agent.waitForRuns();
  await first.send("Two");
  await first.agent.close();

  const second = await startAgent([], { workspace: repo.dir, id: first.conversation.id });
  await second.agent.startScheduler();
  expect(second.notices).toEqual([expect.stringContaining("1 schedule")]);
  expect((await second.stored())[0]).toEqual({ role: "user", content: "One" });
  await second.command(`/apply ${runId}`);
  expect(repo.status()).toEqual(["?? b.txt"]);
});
