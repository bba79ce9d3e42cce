import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { currentOwner, withLock, writeFileAtomic } from "@handrail/durable-file";
import { FileSnapshotStore } from "@handrail/session-store";
import { startProgram, waitFor, writeFiles } from "@handrail/testkit";
import { checkout, folder, NODE, node, PACKAGES, type Scenarios } from "./scene.js";

const script = (code: string): string[] => [
  "--input-type=module",
  "-e",
  `import fs from "node:fs"; import { acquireLock, withLock } from "${PACKAGES}"; ${code}`,
];

/** For every system: locks, atomic writes and sessions. */
export const files: Scenarios = {
  async "a replaced file leaves no litter"() {
    const dir = folder();
    for (const text of "12") await writeFileAtomic(join(dir, "f"), text);
    assert.deepEqual([readFileSync(join(dir, "f"), "utf8"), readdirSync(dir)], ["2", ["f"]]);
  },
  async "a file is replaced though a reader has it open for a moment"() {
    const file = join(folder(), "f");
    await writeFileAtomic(file, "1");
    const reader = await open(file);
    await Promise.all([writeFileAtomic(file, "2"), delay(200).then(() => reader.close())]);
    assert.equal(readFileSync(file, "utf8"), "2");
  },
  async "40 writers share a folder, and four names"() {
    const dir = folder();
    await Promise.all(
      Array.from({ length: 40 }, (_, index) => writeFileAtomic(join(dir, `${index % 4}`), "x")),
    );
    assert.deepEqual(readdirSync(dir).sort(), [..."0123"]);
  },
  async "a path of 400 characters is written"() {
    const file = join(folder(), "a".repeat(200), "b".repeat(200), "f");
    await writeFileAtomic(file, "x", { overwrite: false });
    assert.equal(readFileSync(file, "utf8"), "x");
  },
  async "three processes hold a lock one at a time"() {
    const cwd = folder();
    writeFiles(cwd, { n: "0" });
    const count = `for (let i = 0; i < 40; i++) await withLock("n", () => fs.writeFileSync("n", String(+fs.readFileSync("n") + 1)))`;
    await Promise.all([1, 2, 3].map(() => node(script(count), { cwd })));
    assert.equal(readFileSync(join(cwd, "n"), "utf8"), "120");
  },
  async "a live holder keeps its lock however old, and a killed one loses it at once"() {
    const cwd = folder();
    const holder = startProgram(
      NODE,
      script(`await acquireLock("f"); console.log(); process.stdin.resume()`),
      { cwd },
    );
    await waitFor("the lock to be held", () => holder.output.stdout);
    utimesSync(join(cwd, "f.lock", ...readdirSync(join(cwd, "f.lock"))), 1e9, 1e9);
    const tryOnce = () => withLock(join(cwd, "f"), () => "taken", { timeoutMs: 0 });
    await assert.rejects(tryOnce(), { code: "LOCK_HELD" });
    holder.child.kill("SIGKILL");
    await holder.finished;
    assert.equal(await tryOnce(), "taken");
  },
  async "a lock whose holder's pid was reused is taken"() {
    const dir = folder();
    const stranger = startProgram(NODE, ["-e", "process.stdin.resume()"]).child.pid;
    const claim = join(dir, "f.lock", `v1,${stranger},,,,${(await currentOwner()).host},x`);
    mkdirSync(claim, { recursive: true });
    utimesSync(claim, 1e9, 1e9);
    assert.equal(await withLock(join(dir, "f"), () => "taken", { timeoutMs: 0 }), "taken");
  },
  async "sessions with names that Windows forbids are leased, forked, deleted and ignored"() {
    const repo = checkout({ ".gitignore": "x\r\n" });
    const store = new FileSnapshotStore(repo.path(".state"));
    const session = await store.open("CON");
    await session.append([{ a: 1 }]);
    await assert.rejects(store.open("CON"), { code: "SESSION_BUSY" });
    await store.fork("CON", "a:b\\c");
    await session.close();
    assert.deepEqual((await store.load("a:b\\c"))?.messages, [{ a: 1 }]);
    assert.deepEqual([(await store.list()).length, await store.delete("CON")], [2, true]);
    assert.equal(repo.read(".gitignore"), "x\r\n/.state/\r\n");
  },
};
