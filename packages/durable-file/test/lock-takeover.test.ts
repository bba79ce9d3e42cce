import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { acquireLock, lockHolder, withLock } from "../dist/index.js";
import { kill, startHolder, startScript } from "./script.js";

function age(path: string, seconds: number): void {
  const time = Date.now() / 1000 - seconds;
  utimesSync(path, time, time);
}

function tryOnce(dir: string): Promise<string> {
  return withLock(join(dir, "file"), () => "taken", { timeoutMs: 0 }).catch((error) => error.code);
}

test("a killed holder's lock never shows in git, and is taken at the first try", async () => {
  const repo = tmpRepo();
  await kill(await startHolder(repo.dir));
  expect(repo.exists("file.lock")).toBe(true);
  expect(repo.status()).toEqual([]);
  expect(await tryOnce(repo.dir)).toBe("taken");
  expect(repo.exists("file.lock")).toBe(false);
});

test("so is the lock of one killed before it recorded itself", async () => {
  const dir = tmpWorkspace();
  await kill(await startHolder(dir));
  const [claim = ""] = readdirSync(join(dir, "file.lock"));
  rmSync(join(dir, "file.lock", claim), { recursive: true });
  expect(await tryOnce(dir)).toBe("taken");
});

test("a stopped holder keeps its lock, however old", async () => {
  const dir = tmpWorkspace();
  const holder = await startHolder(dir);
  holder.child.kill("SIGSTOP");
  const lock = join(dir, "file.lock");
  for (const name of [...readdirSync(lock), "."]) age(join(lock, name), 3600);
  expect(await tryOnce(dir)).toBe("LOCK_HELD");
  holder.child.kill("SIGCONT");
  holder.child.stdin.end();
  expect(await holder.finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(readdirSync(dir)).toEqual([]);
});

test.each([
  ["another program's folder", "file.lock"],
  ["a version 1 claim from another host", "file.lock/v1,1,5,0a-1b,4026531836,elsewhere,x1"],
  ["a claim of a newer version", "file.lock/v2,anything"],
])("%s holds for 30 s", async (_name, path) => {
  const dir = tmpWorkspace();
  mkdirSync(join(dir, path), { recursive: true });
  expect(await tryOnce(dir)).toBe("LOCK_HELD");
  age(join(dir, path), 31);
  expect(await tryOnce(dir)).toBe("taken");
  expect(readdirSync(dir)).toEqual([]);
});

test("an old empty lock file is replaced, but a file with content is never deleted", async () => {
  const dir = tmpWorkspace();
  const lock = join(dir, "file.lock");
  writeFileSync(lock, "");
  age(lock, 31);
  expect(await tryOnce(dir)).toBe("taken");
  writeFileSync(lock, "[[package]]");
  age(lock, 31);
  expect(await tryOnce(dir)).toBe("LOCK_PATH_TAKEN");
  expect(readFileSync(lock, "utf8")).toBe("[[package]]");
});

test("a holder whose lock was deleted leaves its successor's alone", async () => {
  const dir = tmpWorkspace();
  const displaced = await startHolder(dir);
  rmSync(join(dir, "file.lock"), { recursive: true });
  const lock = await acquireLock(join(dir, "file"));
  displaced.child.stdin.end();
  expect(await displaced.finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await lockHolder(join(dir, "file"))).toMatchObject({ owner: { pid: process.pid } });
  await lock.release();
});

test("of callers with one try each, exactly one wins", async () => {
  const dir = tmpWorkspace();
  // Each spelling of the path has its own line in this process, so these meet on the disk.
  const spellings = ["a", "b", "c", "d"].map((name) => join(dir, name));
  for (const spelling of spellings) symlinkSync(".", spelling);
  for (let round = 0; round < 20; round++) {
    const tries = spellings.map((path) => acquireLock(join(path, "file"), { timeoutMs: 0 }));
    const winners = (await Promise.allSettled(tries)).filter((result) => result.status === "fulfilled");
    expect(winners).toHaveLength(1);
    await winners[0]?.value.release();
  }
});

test("eight processes that meet at stale locks hold each one at a time", async () => {
  const dir = tmpWorkspace();
  const rounds = 25;
  for (let round = 0; round < rounds; round++) {
    mkdirSync(join(dir, `${round}.lock`));
    age(join(dir, `${round}.lock`), 60);
  }
  const code = `for await (const line of (await import("node:readline")).createInterface(process.stdin)) {
    await durable.withLock(line, async () => {
      await fs.promises.mkdir("inside");
      await new Promise((done) => setTimeout(done, 2));
      await fs.promises.rmdir("inside");
    });
    process.stdout.write(".");
  }`;
  const contenders = Array.from({ length: 8 }, () => startScript(code, dir));
  for (let round = 0; round < rounds; round++) {
    for (const { child } of contenders) child.stdin.write(`${round}\n`);
    await waitFor("the round", () => contenders.every(({ output }) => output.stdout[round] || output.stderr));
    expect(contenders.map(({ output }) => output.stderr).join("")).toBe("");
  }
  expect(readdirSync(dir)).toEqual([]);
});
