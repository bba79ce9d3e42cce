import assert from "node:assert/strict";
import { existsSync, watch } from "node:fs";
import type { Finished, RunningProgram } from "@handrail/testkit";
import type { World } from "./world/world.js";

/** When SIGKILL comes: `delayMs` after the nth moment, counted from 0. */
export interface Doom {
  moment: number;
  delayMs: number;
}

/** Gives the function to call at each of a program's moments. */
export function countDown({ child }: RunningProgram, doom: Doom | undefined): () => void {
  let moment = 0;
  return () => {
    if (moment++ === doom?.moment) setTimeout(() => child.kill("SIGKILL"), doom.delayMs);
  };
}

/** Kills a short program at one of its first `most` writes. By the clock, most kills would fall in Node's start. */
export async function killAtWrite(world: World, program: RunningProgram, most: number): Promise<Finished> {
  const { repo, dice } = world;
  const tick = countDown(program, { moment: dice.below(most), delayMs: dice.below(dice.pick([1, 10])) });
  const folders = [".", "deep", "made", ".git", ".git/handrail/commit-guard"].map((folder) =>
    repo.path(folder),
  );
  const watchers = folders.filter((folder) => existsSync(folder)).map((folder) => watch(folder, tick));
  try {
    return await program.finished;
  } finally {
    for (const watcher of watchers) watcher.close();
  }
}

/** Whether a program was killed. If not, it must have succeeded. */
export function wasKilled({ exitCode, signal, stdout, stderr }: Finished): boolean {
  if (signal === "SIGKILL") return true;
  assert.equal(exitCode, 0, `A program failed:\n${stdout}${stderr}`);
  return false;
}
