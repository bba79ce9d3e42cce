import { readFileSync } from "node:fs";
import { isAlive, startProgram, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { currentOwner, type Owner, ownerStatus } from "../src/index.js";
import { kill, startScript } from "./script.js";

test("a recorded process is alive until it is killed", async () => {
  const code = `process.title = "a) Z (b"; console.log(JSON.stringify(await durable.currentOwner())); process.stdin.resume();`;
  const program = startScript(code, tmpWorkspace());
  const owner: Owner = JSON.parse(await waitFor("the owner", () => program.output.stdout));
  expect(await ownerStatus(owner)).toBe("alive");
  await kill(program);
  expect(await ownerStatus(owner)).toBe("dead");
});

test("a zombie is dead", async () => {
  const parent = startProgram("sh", ["-c", "sleep 90 & echo $!; exec sleep 90"]);
  const pid = Number(await waitFor("the pid", () => parent.output.stdout));
  await waitFor(
    "a parent that reaps nothing",
    () => readFileSync(`/proc/${parent.child.pid}/comm`, "utf8") === "sleep\n",
  );
  process.kill(pid, "SIGKILL");
  await waitFor("the zombie", () => !isAlive(pid));
  expect(process.kill(pid, 0)).toBe(true);
  expect(await ownerStatus({ ...(await currentOwner()), pid, startTime: undefined })).toBe("dead");
});

test.each([
  ["whose pid is used again", { startTime: "1" }, "dead"],
  ["from before a restart", { bootId: "0" }, "dead"],
  ["from before the host was renamed", { host: "old-name" }, "alive"],
  ["on another host", { host: "elsewhere", bootId: "0" }, "unknown"],
  ["in another container", { pidNamespace: "1" }, "unknown"],
])("an owner %s", async (_name, change, status) => {
  expect(await ownerStatus({ ...(await currentOwner()), ...change })).toBe(status);
});

test("a pid that would mean a group is refused", async () => {
  await expect(ownerStatus({ pid: 0, host: "x" })).rejects.toThrow(/owner.pid/);
});
