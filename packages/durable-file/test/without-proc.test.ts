import { mkdirSync, readdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type RunningProgram, runProgram, startProgram, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { currentOwner } from "../dist/index.js";
import { DIST, kill } from "./script.js";

// As on macOS, these processes find no /proc, and have only `ps` to ask. In a sandbox that cannot start either.
const NO_PROC = `import fs from "node:fs";
  for (const name of ["readFile", "readlink"]) {
    const real = fs.promises[name];
    fs.promises[name] = (path, ...rest) => real(String(path).startsWith("/proc/") ? "/no-proc" : path, ...rest);
  }
  (await import("node:module")).syncBuiltinESMExports();
  const durable = await import("${DIST}");`;
const NO_PS = `process.getBuiltinModule("node:child_process").execFile = () => { throw new Error("spawn EPERM"); };`;
const TRY = `console.log(await durable.withLock("file", () => "taken", { timeoutMs: 0 }).catch(({ code }) => code));`;

const node = (code: string): string[] => ["--input-type=module", "-e", NO_PROC + code];
const answer = async (cwd: string, code: string): Promise<string> =>
  (await runProgram(process.execPath, node(code), { cwd })).stdout.trim();

async function startHolder(cwd: string): Promise<{ holder: RunningProgram; claim: string }> {
  const code = `await durable.acquireLock("file"); console.log("held"); process.stdin.resume();`;
  const holder = startProgram(process.execPath, node(code), { cwd });
  await waitFor("the lock to be held", () => holder.output.stdout);
  return { holder, claim: join(cwd, "file.lock", ...readdirSync(join(cwd, "file.lock"))) };
}

function age(path: string): void {
  utimesSync(path, Date.now() / 1000 - 3600, Date.now() / 1000 - 3600);
}

test("a stopped holder keeps its lock however old, but not in a sandbox, where nothing can tell", async () => {
  const dir = tmpWorkspace();
  const { holder, claim } = await startHolder(dir);
  expect(await answer(dir, NO_PS + TRY)).toBe("LOCK_HELD");
  holder.child.kill("SIGSTOP");
  age(claim);
  expect(await answer(dir, TRY)).toBe("LOCK_HELD");
  expect(await answer(dir, NO_PS + TRY)).toBe("taken");
});

test("a crashed holder's lock is taken though a stranger has its pid", async () => {
  const dir = tmpWorkspace();
  const { holder, claim } = await startHolder(dir);
  await kill(holder);
  const stranger = startProgram("sleep", ["100"]).child.pid;
  const reused = claim.replace(/v1,\d+(.*,)\d+_/, `v1,${stranger}$1${Date.now() - 7_200_000}_`);
  renameSync(claim, reused);
  age(reused);
  expect(await answer(dir, TRY)).toBe("taken");
});

test("so is one that the first release left, which names no time", async () => {
  const dir = tmpWorkspace();
  const stranger = startProgram("sleep", ["100"]).child.pid;
  const claim = join(dir, "file.lock", `v1,${stranger},,,,${(await currentOwner()).host},x1`);
  mkdirSync(claim, { recursive: true });
  expect(await answer(dir, TRY)).toBe("LOCK_HELD");
  age(claim);
  expect(await answer(dir, TRY)).toBe("taken");
});

test("a recorded owner is told from a later holder of its pid", async () => {
  const stranger = startProgram("sleep", ["100"]).child.pid;
  const code = `const me = await durable.currentOwner();
    const earlier = { ...me, pid: ${stranger}, startedBy: Date.now() - 3_600_000 };
    console.log(await durable.ownerStatus(me), await durable.ownerStatus(earlier));`;
  expect(await answer(tmpWorkspace(), code)).toBe("alive dead");
  expect(await answer(tmpWorkspace(), NO_PS + code)).toBe("alive unknown");
});
