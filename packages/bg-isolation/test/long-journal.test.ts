import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import type { BackgroundRuns } from "../src/index.js";
import { finished, hostIn } from "./support/hosts.js";

const CWD = "/home/me/app";
const [HEADER, ...EVENTS] = readFileSync(new URL("fixtures/journal-v1.jsonl", import.meta.url), "utf8").split(
  /(?<=\n)/,
);

/** The fixture's runs and schedule 300 times over, each time with other ids, words and times. */
function longJournal(word = "Fixed"): string {
  const copies = Array.from({ length: 300 }, (_, index) =>
    EVENTS.join("")
      .replace(/(a{6}|b{6}|c{6})\1/g, `$1${String(index).padStart(6, "0")}`)
      .replaceAll("Fixed", `${word} é ${index % 7}`)
      .replace(/(?<="at":)\d+/g, (at) => String(Number(at) * (index + 1))),
  );
  return HEADER + copies.join("");
}

function stateDirWith(journal: string): string {
  const stateDir = tmpWorkspace();
  writeFiles(stateDir, { "background/journal.jsonl": journal });
  return stateDir;
}

const answersOf = async (runs: BackgroundRuns) => [
  await runs.list(),
  await runs.results(),
  await runs.schedules(),
];

test("a compacted journal gives the same answers without being read, and goes on", async () => {
  const stateDir = stateDirWith(longJournal());
  const before = await answersOf(hostIn(CWD, { stateDir }));
  const journal = join(stateDir, "background/journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace("Fix the tests", "Not read ever"));
  const runs = hostIn(CWD, { stateDir });
  expect(await answersOf(runs)).toStrictEqual(before);

  expect(await runs.acknowledge("bbbbbb000005")).toBe(true);
  const added = await finished(hostIn(tmpWorkspace(), { stateDir }), "true");
  for (const host of [runs, hostIn(CWD, { stateDir })]) {
    expect((await host.list({ all: true })).slice(600)).toEqual([added]);
    expect(await host.results()).toHaveLength(599);
    expect(await host.wait("bbbbbb000005")).toMatchObject({ status: "interrupted" });
  }
});

test.each([
  ["is cut short", "journal.compact.json", '{"version":1,"end":'],
  ["is of another version", "journal.compact.json", '{"version":2}'],
  ["belongs to a journal that was replaced", "journal.jsonl", longJournal("Mended")],
])("a checkpoint that %s is passed over", async (_, file, content) => {
  const stateDir = stateDirWith(longJournal());
  await hostIn(CWD, { stateDir }).list();
  expect(existsSync(join(stateDir, "background/journal.compact.json"))).toBe(true);
  writeFileSync(join(stateDir, "background", file), content);
  const runs = await hostIn(CWD, { stateDir }).list();
  expect([runs.length, runs[0]?.summary]).toEqual([
    600,
    file === "journal.jsonl" ? "Mended é 0." : "Fixed é 0.",
  ]);
});
