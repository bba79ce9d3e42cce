import { readdirSync, readFileSync } from "node:fs";
import { type HistoryItem, startModelServer, tmpRepo, type WireFormat } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runAgent } from "./app.js";

// The release 8e38317 wrote these sessions. `resumed.json` is what it then sent to the model for "Go on".
const FIXTURES = new URL("fixtures/released/", import.meta.url);
/** Stands in the fixtures for the folder that they were made in. */
const WORKSPACE = "/home/person/shop";

interface Resumed {
  situation: string;
  id: string;
  format: WireFormat;
  model: string;
  system: string;
  history: HistoryItem[];
}

const read = (name: string): string => readFileSync(new URL(name, FIXTURES), "utf8");
const RESUMED: Resumed[] = JSON.parse(read("resumed.json"));

function releasedCheckout() {
  const repo = tmpRepo({ "a.txt": "one\n" });
  for (const name of readdirSync(new URL("sessions", FIXTURES)))
    repo.write({
      [`.minimal-agent/sessions/${name}`]: read(`sessions/${name}`).replaceAll(WORKSPACE, repo.dir),
    });
  return repo;
}

test.each(RESUMED)("a released session that was $situation goes on as it did then", async (resumed) => {
  const { dir } = releasedCheckout();
  const server = await startModelServer([{ text: "Back." }]);

  const run = await runAgent(["-r", resumed.id, "-p", "Go on"], {
    cwd: dir,
    env: server.env(resumed.format),
  });

  expect(run).toMatchObject({ exitCode: 0, stdout: "Back.\n", stderr: expect.stringMatching(/^tokens: /) });
  // Reasoning is bound to the tools that it was made with, and those have changed since.
  const history = resumed.history.filter(({ kind }) => kind !== "reasoning");
  const [request] = server.requests;
  expect(request?.history.filter(({ kind }) => kind !== "reasoning")).toEqual(history);
  expect(request).toMatchObject({
    system: resumed.system.replaceAll(WORKSPACE, dir),
    body: { model: resumed.model },
  });
});

test("/sessions lists them all", async () => {
  const server = await startModelServer([]);
  const { stdout } = await runAgent(["-p", "/sessions"], { cwd: releasedCheckout().dir, env: server.env() });
  for (const { id } of RESUMED) expect(stdout).toContain(id);
});
