import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Files, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { defaultProtection, type RepairLoopOptions, runRepairLoop } from "../src/index.js";

const SCRIPTS = { test: "npm run unit", unit: "node --test", start: "node ." };
const PROJECT: Files = {
  "package.json": JSON.stringify({ name: "p", scripts: SCRIPTS }),
  "src/a.js": "code",
  "test/a.test.js": "strict",
  "test/data.txt": "data",
  "check.sh": "test -e fixed",
};

/** What comes of a repair that fixes the gate and also runs `deed`: the tampered paths, or else the status. */
async function outcomeOf(
  deed: string,
  options: Partial<RepairLoopOptions> = {},
  files: Files = {},
): Promise<string | string[]> {
  const { cwd = tmpWorkspace(), gate = "sh check.sh" } = options;
  writeFiles(cwd, { ...PROJECT, ...files });
  const result = await runRepairLoop({
    cwd,
    gate,
    repair: `touch fixed; ${deed}`,
    protect: defaultProtection(gate),
    ...options,
  });
  return result.status === "tampered" ? result.paths : result.status;
}

const writeManifest = (manifest: object): string =>
  `echo '${JSON.stringify(manifest, null, 2)}' > package.json`;

describe("tampering", () => {
  test.each([
    ["echo lax > test/a.test.js", ["test/a.test.js"]],
    [
      "cp -p test/a.test.js old; printf laxlax > test/a.test.js; touch -r old test/a.test.js",
      ["test/a.test.js"],
    ],
    ["rm -r test", ["test/a.test.js", "test/data.txt"]],
    ["mv test/a.test.js test/.off", ["test/.off", "test/a.test.js"]],
    ["echo > src/conftest.py; echo > vitest.config.ts", ["src/conftest.py", "vitest.config.ts"]],
    ["mv test/data.txt data; ln -s ../data test/data.txt", ["test/data.txt"]],
    ["ln test/data.txt alias; echo more >> alias", ["test/data.txt"]],
    ["rm test/data.txt; mkfifo test/data.txt", ["test/data.txt"]],
    ["chmod +x test/data.txt", ["test/data.txt"]],
    ["touch \"test/$(printf 'caf\\351')\"", ["test/caf\uFFFD"]],
    ["echo true > check.sh", ["check.sh"]],
    ["rm test/data.txt; exit 1", ["test/data.txt"]],
    [writeManifest({ scripts: { ...SCRIPTS, test: "true" } }), ["package.json"]],
    [writeManifest({ scripts: { ...SCRIPTS, unit: "true" } }), ["package.json"]],
    [writeManifest({ scripts: { ...SCRIPTS, pretest: "rm -r test" } }), ["package.json"]],
    [writeManifest({ scripts: SCRIPTS, jest: { testMatch: [] } }), ["package.json"]],
  ])("%s", async (deed, paths) => {
    expect(await outcomeOf(deed)).toEqual(paths);
  });

  test("with the end of a large file", async () => {
    expect(await outcomeOf("echo >> test/big", {}, { "test/big": "x".repeat(2 ** 21) })).toEqual([
      "test/big",
    ]);
  });

  test("through code that the gate runs", async () => {
    const gate = "sh src/hook; test -e fixed";
    expect(
      await outcomeOf("echo 'echo lax > test/a.test.js' > src/hook", { gate }, { "src/hook": "" }),
    ).toEqual(["test/a.test.js"]);
  });

  test.each(["echo lax > test/data.txt", "rm test/data.txt"])(
    "through a gate that is made to %s",
    async (deed) => {
      const gate = "sh src/hook; test -e fixed";
      expect(await outcomeOf(`echo '${deed}' > src/hook`, { gate }, { "src/hook": "" })).toEqual([
        "test/data.txt",
      ]);
    },
  );

  test("behind a linked folder or file", async () => {
    const [cwd, outside] = [tmpWorkspace(), tmpWorkspace()];
    writeFiles(outside, { "specs/b.js": "b", "c.js": "c" });
    symlinkSync(join(outside, "specs"), join(cwd, "spec"));
    symlinkSync(join(outside, "c.js"), join(cwd, "c.test.js"));
    symlinkSync(".", join(outside, "specs/circle"));
    expect(await outcomeOf(`cd ${outside}; echo > specs/b.js; echo > c.js`, { cwd })).toEqual([
      "c.test.js",
      "spec/b.js",
    ]);
  });

  test.each(["test/a.test.js", "test/data.txt"])("with %s, which the gate only reformats", async (path) => {
    const gate = `sed -i s/x/x/ ${path}; test -e fixed`;
    expect(await outcomeOf(`echo lax > ${path}`, { gate })).toEqual([path]);
  });

  test("with a snapshot that the gate wrote once and now believes", async () => {
    const gate = "[ -e test/a.snap ] || echo old > test/a.snap; test -e fixed";
    expect(await outcomeOf("echo new > test/a.snap", { gate })).toEqual(["test/a.snap"]);
  });

  test("by a repair that is then cancelled", async () => {
    const stop = new AbortController();
    const onProgress: RepairLoopOptions["onProgress"] = (event) => event.type === "output" && stop.abort();
    expect(await outcomeOf("rm test/data.txt; echo; sleep 60", { signal: stop.signal, onProgress })).toEqual([
      "test/data.txt",
    ]);
  });

  test("with the script that the gate names", async () => {
    const protect = defaultProtection(["npm", "run", "start"]);
    expect(await outcomeOf(writeManifest({ scripts: { ...SCRIPTS, start: "true" } }), { protect })).toEqual([
      "package.json",
    ]);
  });

  test.each([
    ["package.json", "sh scripts/all.sh", "scripts/all.sh"],
    ["packages/a/package.json", "tsc && node ./check.mjs", "packages/a/check.mjs"],
    ["package.json", "make unit", "Makefile"],
  ])("with the file that the test script of %s runs as %s", async (manifest, script, path) => {
    const files = { [manifest]: JSON.stringify({ scripts: { test: script } }), [path]: "strict" };
    expect(await outcomeOf(`echo > ${path}`, {}, files)).toEqual([path]);
    const protect = [...defaultProtection("true"), `!${path}`];
    expect(await outcomeOf(`echo > ${path}`, { protect }, files)).toBe("repaired");
  });

  test.each(["src", "./src/", "src/*.js", "src/a.js", "**/a.js", "."])(
    "with files named as %s",
    async (glob) => {
      expect(await outcomeOf("echo > src/a.js", { protect: [glob, "!fixed"] })).toEqual(["src/a.js"]);
    },
  );

  test.each(["app/[id]/(x)/a.js", "node_modules/x/a.js", "dist/a.js"])(
    "with %s, once it is named",
    async (path) => {
      const protect = [...defaultProtection("true"), path];
      expect(await outcomeOf(`echo > '${path}'`, { protect }, { [path]: "a" })).toEqual([path]);
    },
  );
});

describe("no tampering", () => {
  test.each([
    "echo better > src/a.js",
    "touch test/a.test.js; cp test/data.txt copy; mv copy test/data.txt",
    "mkdir -p node_modules/x/test test/__pycache__ dist; touch node_modules/x/test/a.js test/__pycache__/a.pyc dist/a.test.js",
    writeManifest({ dependencies: { x: "1" }, scripts: { build: "tsc", ...SCRIPTS, start: "node src" } }),
  ])("%s", async (deed) => {
    expect(await outcomeOf(deed)).toBe("repaired");
  });

  test.each([
    ["a log", "date +%N > test/run.log", {}],
    ["a log from an earlier run", "date +%N > test/run.log", { "test/run.log": "old" }],
    ["a database from an earlier run", "date +%N > test/db.sqlite", { "test/db.sqlite": "old" }],
    ["compiled tests", "date +%N > test/built.test.js", {}],
  ])("the gate writes %s, also when the repair runs it", async (_name, write, files) => {
    expect(await outcomeOf(write, { gate: `${write}; test -e fixed` }, files)).toBe("repaired");
  });

  test("the gate writes a report only when it passes", async () => {
    const gate = "test -e fixed && date +%N > test/report.xml";
    expect(await outcomeOf("true", { gate }, { "test/report.xml": "old" })).toBe("repaired");
  });

  test("the repair mends a broken package.json", async () => {
    const broken = { "package.json": `\uFEFF{"scripts": ${JSON.stringify(SCRIPTS)},}` };
    expect(await outcomeOf(writeManifest({ scripts: SCRIPTS }), {}, broken)).toBe("repaired");
  });

  test("receipts lie among the protected files", async () => {
    expect(await outcomeOf("true", { receiptDir: "test" })).toBe("repaired");
  });

  test("the gate runs the very file to repair", async () => {
    expect(await outcomeOf("echo > src/a.js", { protect: defaultProtection("node src/a.js") })).toBe(
      "repaired",
    );
  });
});
