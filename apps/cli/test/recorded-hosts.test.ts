import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GitCommitGuard } from "@handrail/commit-guard";
import { type HostName, handleHook } from "@handrail/hosts";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { addedLines, expectPersonsWorkIntact, makeDirtyCheckout } from "./persons-checkout.js";

/** What a real host sent, and the files that had been written since its last event. */
interface Recorded {
  written: Record<string, string>;
  payload: object;
  refused?: true;
}

const FIXTURES = fileURLToPath(new URL("fixtures/hosts", import.meta.url));
const recordings = readdirSync(FIXTURES).flatMap((host) =>
  readdirSync(join(FIXTURES, host)).map((file) => [host as HostName, file] as const),
);

test.each(recordings)("%s, %s: the agent's lines are one turn of one record", async (host, file) => {
  const repo = makeDirtyCheckout(tmpWorkspace());
  const text = readFileSync(join(FIXTURES, host, file), "utf8").replaceAll("{repo}", repo.dir);
  const events = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Recorded);

  for (const { written, payload, refused = false } of events) {
    repo.write(written);
    const reply = await handleHook(host, payload);
    expect(/"(deny|refusal)"/.test(JSON.stringify(reply)), JSON.stringify(payload)).toBe(refused);
  }

  const agents = events.flatMap(
    ({ written }) =>
      Object.values(written)
        .join("")
        .match(/AGENT.*/g) ?? [],
  );
  const [record, ...others] = await new GitCommitGuard(repo.dir).records();
  const guard = new GitCommitGuard(repo.dir, { id: record?.id });
  const { patch, unclaimed } = await guard.changes();
  expect([addedLines(patch), unclaimed, others]).toEqual([[...new Set(agents)].sort(), [], []]);
  expect(await guard.history()).toMatchObject([{ label: expect.stringContaining("SCRIPT_main") }]);
  expectPersonsWorkIntact(repo);
});
