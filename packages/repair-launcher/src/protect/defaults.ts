import { posix } from "node:path";
import type { Command } from "../types.js";
import { scriptsRunBy } from "./scripts.js";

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
  "**/{conftest.py,pytest.ini,pytest.toml,tox.ini,.coveragerc,.rspec,phpunit.xml,phpunit.xml.dist}",
  // Its script-shell setting can make every script succeed.
  "**/.npmrc",
  ...["jest", "mocha", "ava", "c8", "nyc"].map((tool) => `**/package.json#${tool}`),
];

/** Build output and other agents' checkouts, whose copies of the tests change for good reasons. */
const COPIES = ["!**/dist", "!{build,target,coverage}", "!**/.minimal-agent", "!.claude/worktrees"];

// `node app.js` may name the very file to repair, so only shell scripts and names like these are the gate's own.
const GATE_FILE = /^(?![/-]|\.\.)(?:[\w.-]+\/)*(?:[\w.-]+\.(?:sh|bash)|(?:check|verify|gate|lint|ci)\.\w+)$/;
const TASK_FILES: Record<string, string> = {
  make: "{Makefile,makefile,GNUmakefile}",
  just: "{justfile,Justfile}",
};

/** A `protect` list for most projects: tests, test configuration, and the scripts that `gate` runs. */
export function defaultProtection(gate: Command): string[] {
  const line = typeof gate === "string" ? gate : gate.join(" ");
  const scripts = ["test", ...scriptsRunBy(line)].map((name) => `**/package.json#scripts.${name}`);
  const files = line
    .split(/[\s;&|()"']+/)
    .flatMap(
      (word) =>
        (Object.hasOwn(TASK_FILES, word) ? TASK_FILES[word] : GATE_FILE.exec(posix.normalize(word))?.[0]) ??
        [],
    );
  return [...new Set([...TESTS, ...TEST_CONFIGURATION, ...scripts, ...COPIES, ...files])];
}
