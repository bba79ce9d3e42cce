import { readdirSync, watch } from "node:fs";
import { onCleanUp, type Repo, startProgram, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, handrail, handrailJson } from "./handrail.js";

const FILES = 100;
const MAKE_FILES = ["--", "sh", "-c", `for n in $(seq ${FILES}); do echo $n > out/$n.txt; done`];

/** Interrupts the command as its first file comes or goes, and counts the files that are there in the end. */
async function interrupt(repo: Repo, ...args: string[]): Promise<number> {
  const { child, finished } = startProgram(process.execPath, [BIN, ...args], { cwd: repo.dir });
  const isMade = (name: string | null) => /^\d+\.txt$/.test(name ?? "");
  const watcher = watch(repo.path("out"), (_, name) => isMade(name) && child.kill("SIGINT"));
  onCleanUp(() => watcher.close());
  await finished;
  return readdirSync(repo.path("out")).filter(isMade).length;
}

test("Ctrl-C leaves no undo or redo half done", async () => {
  const repo = tmpRepo({ "out/keep": "" });
  await handrail(repo.dir, ["exec", ...MAKE_FILES]);

  expect(await interrupt(repo, "undo", "--yes")).toBe(0);
  expect(await interrupt(repo, "redo")).toBe(FILES);
});

test("Ctrl-C leaves no apply half done or unrecorded", async () => {
  const repo = tmpRepo({ "out/keep": "" });
  const { runId } = await handrailJson<{ runId: string }>(repo.dir, "bg", ...MAKE_FILES);
  await handrail(repo.dir, ["logs", "--follow", runId]);

  expect(await interrupt(repo, "apply", runId)).toBe(FILES);
  expect((await handrailJson(repo.dir, "diff")).paths).toHaveLength(FILES);
});
