import { readFileSync } from "node:fs";
import { startProgram } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { mayHideTag, parsePs, psPlatform } from "../src/platform/macos.js";
import { NoListing } from "../src/platform/no-listing.js";
import type { ProcessInfo, Tree } from "../src/platform/types.js";
import { parseProcessList } from "../src/platform/windows.js";
import { candidates } from "../src/start/find-on-windows.js";
import { endTree } from "../src/terminate/end-tree.js";
import { Members } from "../src/terminate/members.js";
import { ALL_ESCAPES, Hideout, startBystander } from "./fixtures/escapes.js";

// Only procps.txt is a recording. The other listings are made up in each tool's format, not captured.

function targetsIn(tree: Tree, processes: ProcessInfo[]): number[] {
  const members = new Members(tree);
  return [...new Set(members.targetsFor(members.pick(processes, tree.exitedAt !== undefined)))].sort(
    (a, b) => a - b,
  );
}

describe("macOS", () => {
  const tree: Tree = { tag: "handrail-400-00c0ffee", pid: 500, ownsSession: true, startedAt: 0 };
  const listing = `\
    1     0     1 Ss   Mon Mar  2 08:00:01 2026     /sbin/launchd
  400   390   400 S+   Mon Mar  2 09:15:00 2026     node agent.js TERM=xterm
  500   400   500 Ss   Mon Mar  2 09:15:02 2026     sh -c npm test HANDRAIL_TREE=handrail-400-00c0ffee
  501     1   500 T    Mon Mar  2 09:15:02 2026     sleep 60
  502   500   502 Ss   Mon Mar  2 09:15:03 2026     node server.js
  503     1   503 Ss   Mon Mar  2 09:15:03 2026     a daemon HANDRAIL_TREE=handrail-400-00c0ffee handrail-502-0badf00d
  504   500   500 Z    Mon Mar  2 09:15:03 2026     <defunct>
  600     1   600 Ss   Mon Mar  2 09:15:04 2026     sleep 60 HANDRAIL_TREE=handrail-400-00decade
  701   700   700 S    Thu Mar 12 09:15:04 2026     a job HANDRAIL_TREE=handrail-400-00c0ffee
`;

  test("the group, descendants and tagged daemons are signalled, and no stranger's group", () => {
    expect(targetsIn(tree, parsePs(listing, tree.tag))).toEqual([-503, -502, -500, 701]);
  });

  test("a zombie is not alive, and a stopped process is", () => {
    expect(parsePs(listing, tree.tag).flatMap(({ pid, alive }) => (alive ? [] : [pid]))).toEqual([504]);
  });

  test.each([
    ["an orphan whose environment is hidden", "1", "09:15:03", "sleep 60", true],
    ["one with an argument that looks like a variable", "1", "09:15:03", "make CC=clang", true],
    ["one from before the run", "1", "09:14:00", "sleep 60", false],
    ["one that shows its environment", "1", "09:15:03", "node server.js PATH=/usr/bin", false],
    ["a stranger's child", "390", "09:15:03", "sleep 60", false],
    ["a service of the system's", "1", "09:15:03", "/System/Library/Frameworks/mdworker_shared -s", false],
  ])("whether %s may be the tree's", (_name, parent, time, command, expected) => {
    const rows = parsePs(`800 ${parent} 800 Ss Mon Mar  2 ${time} 2026 ${command}`, tree.tag);
    const startedAt = Date.UTC(2026, 2, 2, 9, 15, 2);
    expect(rows.map((row) => mayHideTag(row, { ...tree, startedAt }))).toEqual([expected]);
  });

  test("clean-up is not verified while a process that may be the tree's is alive", async () => {
    const processes = parsePs(listing, "no-such-tag").map((row) => ({ ...row, suspect: row.pid === 600 }));
    const ending = await endTree({ ...tree, pid: undefined }, async () => ({ processes, blurred: false }));
    expect(ending).toEqual({ verified: false, leftovers: 0 });
  });

  test("in a sandbox where ps cannot start, it is tried once and the child's group still ends", async () => {
    const hideout = new Hideout(["grandchild", "ignores-term"]);
    const { child } = startProgram("setsid", ["sh", "-c", hideout.script], { cwd: hideout.dir });
    await hideout.ready();
    let looks = 0;
    const ending = await endTree({ ...tree, pid: child.pid }, () =>
      Promise.reject(new NoListing(`look ${++looks}`)),
    );
    expect([ending.verified, looks, await hideout.survivors()]).toEqual([false, 1, []]);
  });
});

describe("the macOS code, on the ps of Linux", () => {
  const tag = "handrail-1-00c0ffee";

  test("reads a recording of procps-ng 4.0.2", () => {
    const recorded = readFileSync(new URL("fixtures/procps.txt", import.meta.url), "utf8");
    const processes = parsePs(recorded, tag);
    expect(processes).toHaveLength(recorded.trimEnd().split("\n").length);
    expect(targetsIn({ tag, pid: 2, ownsSession: true, startedAt: 0 }, processes)).toEqual([-6, -5, -2]);
  });

  test("ends all but the daemons that cleared their environment", async () => {
    // Without a mark the chain could not be ended either, and it would run on after the test.
    const hideout = new Hideout(ALL_ESCAPES.filter((name) => name !== "chain"));
    const { child } = startProgram("setsid", ["sh", "-c", hideout.script], {
      cwd: hideout.dir,
      env: { HANDRAIL_TREE: tag + process.pid },
    });
    await hideout.ready();
    const bystanderLives = startBystander();
    const tree: Tree = { tag: tag + process.pid, pid: child.pid, ownsSession: true, startedAt: 0 };

    const { verified } = await endTree(tree, psPlatform("e").observe(tree, true));
    const survivors = await hideout.survivors();
    await hideout.clear();
    expect(survivors).toEqual(["no-env", "no-env-no-pipe", "title"]);
    expect([verified, bystanderLives()]).toEqual([true, true]);
  });
});

describe("Windows", () => {
  const tree: Tree = { tag: "", pid: 500, ownsSession: false, startedAt: 1000 };
  const targets = (of: Tree, ...rows: string[]): number[] =>
    targetsIn(of, parseProcessList(`${rows.join("\r\n")}\r\n`, of));

  test("the child and its descendants are ended, but not the orphan of an earlier holder of an id", () => {
    const rows = ["4 0 1", "500 400 1001", "504 500 1002", "508 504 1003", "300 500 900", "304 504 950"];
    expect(targets(tree, ...rows)).toEqual([500, 504, 508]);
  });

  test("after the child's exit its orphans are found, but not a later holder of its id", () => {
    const rows = ["504 500 1002", "508 504 2500", "500 4 2100", "512 500 2200"];
    expect(targets({ ...tree, exitedAt: 2000 }, ...rows)).toEqual([504, 508]);
  });

  test.each([
    ["git", "binary", "C:\\Git\\git.com C:\\Git\\git.exe"],
    ["git.EXE", "binary", "C:\\Git\\git.EXE"],
    ["npm.cmd", "command", "C:\\Git\\npm.cmd C:\\app\\bin\\npm.cmd C:\\app\\npm.cmd"],
    ["./x", "command", "C:\\app\\x.com C:\\app\\x.exe C:\\app\\x.bat C:\\app\\x.cmd C:\\app\\x"],
  ] as const)("%s, as a %s, is never a script of the project's ahead of PATH", (file, kind, expected) => {
    const env = { Path: '"C:\\Git";;bin', PATHEXT: ".JS;.EXE" };
    expect(candidates(file, kind, { cwd: "C:\\app", env }).join(" ")).toBe(expected);
  });
});
