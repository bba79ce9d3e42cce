import type { Command } from "../types.js";
import { filesRunBy, lineOf, scriptsRunBy } from "./scripts.js";

const TESTS = [
  "**/{test,tests,spec,e2e,testdata,__tests__,__mocks__,__snapshots__}/**",
  "**/*.{test,spec,cy}.*",
  "**/*_{test,spec}.*",
  "**/{test,tests}.*",
  "**/test_*.py",
  "**/{test-*,*-test}.{js,mjs,cjs,ts}",
  "**/run{-,_,}test*",
];

const TEST_CONFIGURATION = [
  "**/{vitest,vite,jest,playwright,cypress,ava}.config.*",
  "**/{vitest,jest}.{setup,workspace}.*",
  "**/{karma.conf,setupTests}.*",
  "**/.{mocharc,nycrc,c8rc}*",
  "**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,.coveragerc,.rspec,phpunit.xml,phpunit.xml.dist}",
  "**/setup.cfg#tool:pytest",
  "**/pyproject.toml#tool.pytest",
  // Its script-shell setting can make every script succeed.
  "**/.npmrc",
  ...["jest", "mocha", "ava", "c8", "nyc"].map((tool) => `**/package.json#${tool}`),
];

/** Build output and other agents' checkouts, whose copies of the tests change for good reasons. */
export const COPIES = ["!**/dist", "!{build,target,coverage}", "!**/.minimal-agent", "!.claude/worktrees"];

/** In a `protect` list, this stands for the configuration of whichever checkers the gate runs. */
export const CHECKERS = ":checkers";

/** A `protect` list for most projects: tests, the scripts that `gate` runs, and the configuration of its checkers. */
export function defaultProtection(gate: Command): string[] {
  const line = lineOf(gate);
  const scripts = ["test", ...scriptsRunBy(line)].map((name) => `**/package.json#scripts.${name}`);
  return [
    ...new Set([CHECKERS, ...TESTS, ...TEST_CONFIGURATION, ...scripts, ...COPIES, ...filesRunBy(line)]),
  ];
}
