import { readFileSync } from "node:fs";
import { Repo, tmpWorkspace } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { GitCommitGuard } from "../src/index.js";
import { unpack } from "./fixtures/released/archive.js";
import { type Answer, ask } from "./fixtures/released/ask.js";

const fixture = (name: string): Buffer => readFileSync(new URL(`fixtures/released/${name}`, import.meta.url));

const ANSWERS: Record<string, { madeAt: number; rounds: Answer[][] }> = JSON.parse(
  fixture("answers.json").toString(),
);

const ROUNDS = Object.entries(ANSWERS).flatMap(([name, { madeAt, rounds }]) =>
  rounds.map((answers, index) => ({ name, round: index + 1, madeAt, answers })),
);

// The release's second undo there deleted the line that the person had stashed.
const CORRECTED = { name: "staged-and-stashed", round: 2, question: 1, g: "./g: stashed g2 g3" };

afterEach(() => void vi.useRealTimers());

test.each(ROUNDS)("state that the release wrote gives its answers: $name, round $round", async (round) => {
  // Open steps and idle records expire, so it is always five minutes after the state was written.
  vi.useFakeTimers({ toFake: ["Date"], now: round.madeAt + 5 * 60_000, shouldAdvanceTime: true });
  const repo = new Repo(tmpWorkspace());
  unpack(fixture(`${round.name}.json.gz`), repo.dir);
  for (const [index, answer] of round.answers.entries()) {
    const given = await ask(GitCommitGuard, repo, answer.question);
    const isCorrected =
      round.name === CORRECTED.name && round.round === CORRECTED.round && index === CORRECTED.question;
    if (isCorrected)
      expect(given).toMatchObject({ result: answer.result, checkout: expect.arrayContaining([CORRECTED.g]) });
    else expect(given, answer.question).toMatchObject(answer);
  }
});
