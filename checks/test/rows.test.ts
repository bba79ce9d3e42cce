import { dirname, relative, resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { APPS, PACKAGES, sourcesOf } from "./workspaces.js";

/** From the bottom up. A package imports only from the rows below its own. */
const ROWS = [
  ["basics"],
  ["process-tree", "durable-file"],
  ["git-runner"],
  ["worktree-merge"],
  ["commit-guard", "checkout-guard", "session-store", "bg-isolation", "repair-launcher"],
  ["tool-guard", "bg-queue"],
  ["review"],
  ["agent-core", "hosts"],
  ["minimal-agent", "tgbot", "cli", "vscode"],
];

/** Modules that one package keeps to itself. */
const OWNERS: Record<string, string> = {
  "node:child_process": "process-tree",
  child_process: "process-tree",
  execa: "process-tree",
  "proper-lockfile": "durable-file",
  unbash: "checkout-guard",
  ai: "agent-core",
};

const rowOf = (folder: string) => ROWS.findIndex((row) => row.includes(folder));

function violations(folder: string, file: string, source: string): string[] {
  const imports = ts.preProcessFile(source, true, true).importedFiles.map(({ fileName }) => fileName);
  const forbidden = imports.filter((name) => {
    if (name.startsWith("."))
      return relative("/package", resolve("/package", dirname(file), name)).startsWith("..");
    const [scope = "", sibling = ""] = name.split("/");
    if (scope === "@handrail") return rowOf(sibling) < 0 || rowOf(sibling) >= rowOf(folder);
    return (OWNERS[scope] ?? folder) !== folder;
  });
  const runsGit = folder !== "git-runner" && /\b(runProcess|runBare|startDetached)\(\s*"git"/.test(source);
  return [...forbidden, ...(runsGit ? ["the git binary"] : [])].map((name) => `${file} uses ${name}`);
}

test.each([...PACKAGES, ...APPS].filter(({ folder }) => folder !== "testkit"))(
  "$folder imports only from the rows below it",
  ({ folder, dir }) => {
    const sources = Object.entries(sourcesOf(dir));

    expect(rowOf(folder)).not.toBe(-1);
    expect(sources.flatMap(([file, source]) => violations(folder, file, source))).toEqual([]);
  },
);

test.each([
  'import { x } from "@handrail/session-store";',
  'import type { X } from "@handrail/agent-core/settings";',
  'export * from "@handrail/testkit";',
  'await import("../../session-store/src/index.js");',
  'import { spawn } from "node:child_process";',
  'await runProcess("git", []);',
])("commit-guard could not say %s", (source) => {
  expect(violations("commit-guard", "src/index.ts", source)).toHaveLength(1);
});
