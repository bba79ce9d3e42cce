import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { lockHolder } from "@handrail/durable-file";
import { isAlive, waitFor } from "@handrail/testkit";
import type { World } from "../world/world.js";

/** Everything ends: waits until no process that was started here is left. */
export async function checkProcesses({ userState }: World): Promise<void> {
  const read = (pid: string, file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8");
    } catch {
      // It has ended, or is another user's.
      return "";
    }
  };
  const left = (): string[] =>
    readdirSync("/proc")
      .filter((pid) => /^\d+$/.test(pid) && read(pid, "environ").includes(userState) && isAlive(Number(pid)))
      .map((pid) => `${pid} ${read(pid, "cmdline").replaceAll("\0", " ").slice(0, 100)}`);
  await waitFor("the agent's processes to end", () => left().length === 0).catch(() =>
    assert.deepEqual(left(), []),
  );
}

/** No lock file of git's is left, since only a person could remove it, and the repository is sound. */
export function checkRepository({ repo }: World): void {
  const locks = readdirSync(repo.path(".git"), { recursive: true, encoding: "utf8" }).filter(
    (path) => path.endsWith(".lock") && statSync(repo.path(".git", path)).isFile(),
  );
  assert.deepEqual(locks, []);
  repo.git("fsck", "--strict", "--no-dangling");
  // A `sed -i` that is killed leaves its half-written copy.
  const litter = repo.status().filter((entry) => !/(\.js|\bsed\w{6})$/.test(entry));
  assert.deepEqual(litter, []);
}

/** A lock of ours is a folder. It may outlast a kill, but not be held: the next process takes it at once. */
export async function checkLocksAreFree({ repo, userState }: World): Promise<void> {
  for (const dir of [repo.dir, userState]) {
    for (const path of readdirSync(dir, { recursive: true, encoding: "utf8" })) {
      if (!path.endsWith(".lock")) continue;
      assert.equal(
        await lockHolder(join(dir, path.slice(0, -".lock".length))),
        null,
        `${path} is still held`,
      );
    }
  }
}
