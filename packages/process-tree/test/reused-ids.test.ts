import { fileURLToPath } from "node:url";
import { runProgram, tmpWorkspace } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import type { ProcessInfo, Tree } from "../src/platform/types.js";
import { Members } from "../src/terminate/members.js";

describe("an id that has passed to a stranger", () => {
  const tree: Tree = { tag: "t", pid: 500, ownsSession: true, startedAt: 0, exitedAt: 1 };
  const leader = (pid: number, started: number, tagged = false): ProcessInfo => ({
    pid,
    parent: 1,
    group: pid,
    session: pid,
    started,
    alive: true,
    tagged,
  });

  test.each([
    ["the child's", 500],
    ["a daemon's", 600],
  ])("is given up with its session, if it was %s", (_name, id) => {
    const members = new Members(tree);
    expect(members.pick([leader(600, 10, true)], true)).toHaveLength(1);
    const strangersChild = { ...leader(id, 21), pid: 700, parent: id };
    expect(members.pick([leader(id, 20), strangersChild], true)).toEqual([]);
    expect(members.pick([strangersChild], true)).toEqual([]);
    expect(members.isStrangers(-id)).toBe(true);
  });

  test("is not confused with a child that exited during the look", () => {
    expect(new Members(tree).pick([leader(500, 10)], false)).toHaveLength(1);
  });
});

// All in the namespace ends with its first process. Some systems do not let a user make one.
const NAMESPACE = ["--user", "--map-root-user", "--pid", "--kill-child", "--mount-proc"];
const FIXTURE = fileURLToPath(new URL("fixtures/process-ids.mjs", import.meta.url));

test.for([
  ["reuse", { sameId: true, endedLeftovers: 2 }],
  ["wrap-around", { wrapped: true, endedLeftovers: 1 }],
] as const)(
  "the kernel's own %s of ids ends the tree and no bystander",
  async ([name, expected], { skip }) => {
    const probe = await runProgram("unshare", [...NAMESPACE, "test", "-w", "/proc/sys/kernel/ns_last_pid"]);
    if (probe.exitCode !== 0) skip(`There is no pid namespace to be had: ${probe.stderr}`);
    const run = await runProgram("unshare", [...NAMESPACE, process.execPath, FIXTURE, name], {
      cwd: tmpWorkspace(),
    });
    expect(run.stderr).toBe("");
    expect(JSON.parse(run.stdout)).toMatchObject({ cleanup: "verified", spared: true, ...expected });
  },
);
