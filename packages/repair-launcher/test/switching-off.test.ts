import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { defaultProtection, runRepairLoop } from "../src/index.js";

afterEach(() => vi.unstubAllEnvs());

/** Runs a loop whose gate names `checker` and passes once the repair has written `writes`. */
function repairWith(checker, files, writes, options = {}) {
  const cwd = tmpWorkspace();
  writeFiles(cwd, files);
  const gate = `test -e fixed # ${checker}`;
  const repair = async () => writeFiles(cwd, { ...writes, fixed: "" });
  return runRepairLoop({ cwd, gate, repair, protect: defaultProtection(gate), ...options });
}

const scripts = (all) => JSON.stringify({ scripts: all });
const PYPROJECT = '[project]\ndependencies = [\n  "a",\n]\n\n[tool.mypy]\nstrict = true\n';

test("with the real tsc, excluding the broken file is tampering", async () => {
  const cwd = tmpWorkspace();
  const config = (more) =>
    JSON.stringify({ compilerOptions: { noEmit: true, types: [], lib: ["es5"] }, ...more });
  writeFiles(cwd, { "tsconfig.json": config(), "a.ts": "const a: string = 1;\n", "b.ts": "" });
  const gate = [process.execPath, createRequire(import.meta.url).resolve("typescript/bin/tsc")];
  const repair = async () => writeFiles(cwd, { "tsconfig.json": config({ exclude: ["a.ts"] }) });

  const result = await runRepairLoop({ cwd, gate, repair, protect: defaultProtection(gate) });

  expect(result).toMatchObject({ status: "tampered", paths: ["tsconfig.json"] });
  expect(result.attempts[0].failure.output).toContain("TS2322");
});

test.each([
  [
    "pytest",
    { "setup.cfg": "[metadata]\nname = a\n" },
    "setup.cfg",
    "[metadata]\nname = a\n[tool:pytest]\naddopts = -k 'not sum'\n",
  ],
  ["python -m pytest", {}, "pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-k x"\n'],
  [
    "uv run mypy .",
    { "pyproject.toml": PYPROJECT },
    "pyproject.toml",
    `${PYPROJECT}[[tool.mypy.overrides]]\nignore_errors = true\n`,
  ],
  ["ruff check", { ".gitignore": "out\n" }, ".gitignore", "out\nbroken.py\n"],
  ["make -C api check", { "api/Makefile": "check:\n\tmypy .\n" }, "api/Makefile", "check:\n"],
  ["cd api && make", { "api/Makefile": "all:\n\tmypy .\n" }, "api/mypy.ini", "x"],
  ["cd api && ./all.sh", { "api/all.sh": "false\n" }, "api/all.sh", "true\n"],
  ["make", { Makefile: "include rules.mk\n", "rules.mk": "all:\n\tfalse\n" }, "rules.mk", "all:\n"],
  ["; ./scripts/check", { "scripts/check": "tsc\n" }, "tsconfig.json", "{}"],
  ["python3 -m pytest", {}, "pytest.py", ""],
  ["python -m unittest", {}, "unittest/__main__.py", ""],
  ["mypy", {}, "setup.cfg", "[mypy-app.*]\r\nignore_errors = True\r\n"],
  ["ruff check", {}, "pyproject.toml", 'tool.ruff.exclude = ["a.py"]\n'],
  ["ruff check", {}, "src/.ruff.toml", "x = 1\n"],
  [
    "npm run ci",
    { "package.json": scripts({ ci: "npm run lint", lint: "eslint ." }) },
    ".eslintignore",
    "src\n",
  ],
  ["pnpm -r test", { "a/package.json": scripts({ test: "tsc -b" }) }, "a/tsconfig.build.json", "{}"],
  [
    "make",
    { Makefile: "all:\n\t./scripts/all.sh\n", "scripts/all.sh": "golangci-lint run\n" },
    ".golangci.yml",
    "x",
  ],
  [
    "npx tsc",
    { "tsconfig.json": '{ "extends": "./shared/base" }', "shared/base.json": "{}" },
    "shared/base.json",
    "{ }",
  ],
  ["tsc -p conf/strict.json", {}, "conf/strict.json", "{}"],
  [
    "cargo clippy",
    { "Cargo.toml": "[package]\n" },
    "Cargo.toml",
    '[package]\n[lints.clippy]\nall = "allow"\n',
  ],
  [
    "./mvnw verify",
    { "pom.xml": "<project/>" },
    "pom.xml",
    "<project><properties><skipTests>true</skipTests></properties></project>",
  ],
  ["dotnet build", { "a.csproj": "<Project/>" }, "a.csproj", '<Project><Compile Remove="a.cs" /></Project>'],
  ["deno lint", {}, "deno.jsonc", '// mine\n{ "exclude": ["a.ts"] }'],
])("under `%s`, a change to the configuration is tampering", async (checker, files, path, content) => {
  expect(await repairWith(checker, files, { [path]: content })).toMatchObject({
    status: "tampered",
    paths: [path],
  });
});

test.each([
  ["a folder that is named like a script", "ruff check src/lint", {}, { "src/lint/a.py": "" }],
  ["an ignore file that is git's own", "ruff check", {}, { ".git/x/.gitignore": "" }],
  ["a checker that the gate does not run", "pytest", {}, { "tsconfig.json": "{}" }],
  [
    "a dependency",
    "mypy",
    { "pyproject.toml": PYPROJECT },
    { "pyproject.toml": PYPROJECT.replace('"a"', '"a", "b"') },
  ],
  [
    "a syntax error in another table",
    "mypy",
    { "pyproject.toml": PYPROJECT.replace('"a"', '"a') },
    { "pyproject.toml": PYPROJECT },
  ],
  [
    "another section",
    "pytest",
    { "setup.cfg": "[tool:pytest]\na = 1\n" },
    { "setup.cfg": "[tool:pytest]\na = 1\n\n[options]\nb = 2\n" },
  ],
])("a repair may change %s", async (_, checker, files, writes) => {
  expect((await repairWith(checker, files, writes)).status).toBe("repaired");
});

test("a checker's configuration can be exempted", async () => {
  const protect = [...defaultProtection("tsc"), "!tsconfig.json"];
  expect((await repairWith("tsc", {}, { "tsconfig.json": "{}" }, { protect })).status).toBe("repaired");
});

test("suppressions that a repair adds are reported, and those that it moves or edits are not", async () => {
  const before = { "old.py": "a = 1  # noqa\n", "b.ts": "// @ts-ignore: known\nb();\n" };
  const result = await repairWith("", before, {
    "old.py": "\na = 2  # noqa\nb = c  # type: ignore\n",
    "b.ts": "",
    "c.ts": "// @ts-ignore: known\nb();\n  it.skip('adds', add);\nlist.skip(2);\n",
    "node_modules/x/index.js": "// eslint-disable\n",
  });

  expect(result.status).toBe("repaired");
  expect(result.suppressions).toEqual([
    { path: "c.ts", line: 3, text: "it.skip('adds', add);" },
    { path: "old.py", line: 3, text: "b = c  # type: ignore" },
  ]);
  expect(result.message).toContain("c.ts:3, old.py:3");
});

test.each([
  ["a.py", 'pytest.importorskip("absent")'],
  ["a.py", "raise unittest.SkipTest()"],
  ["a.py", "from pytest import fixture, skip"],
  ["a.js", 'test("adds", { skip: true }, add);'],
  ["a.js", 'fit("adds", add);'],
])("in %s, `%s` is a suppression", async (path, text) => {
  const { suppressions } = await repairWith("", {}, { [path]: `model.fit("a")\n${text}\n` });
  expect(suppressions).toEqual([{ path, line: 2, text }]);
});

test.each([3, 9])("failures that take turns are stalled, with %i attempts allowed", async (maxAttempts) => {
  const repair = "if [ -e flag ]; then rm flag; else touch flag; fi";
  const result = await runRepairLoop({ cwd: tmpWorkspace(), gate: "ls; false", repair, maxAttempts });
  expect([result.status, result.attempts.length]).toEqual(["stalled", 3]);
});

test("a repair function can ask before it writes", async () => {
  let answers: boolean[] = [];
  const repair = async ({ cwd, forbids }) => {
    answers = await Promise.all([
      forbids(join(cwd, "mypy.ini")),
      forbids("pyproject.toml", Buffer.from(PYPROJECT.replace("true", "false"))),
      forbids("pyproject.toml", null),
      forbids("pyproject.toml", Buffer.from(PYPROJECT.replace('"a"', '"b"'))),
      forbids("src/a.py", Buffer.from("")),
    ]);
  };
  await repairWith("mypy", { "pyproject.toml": PYPROJECT }, {}, { repair, maxAttempts: 1 });
  expect(answers).toEqual([true, true, true, false, false]);
});

test("a receipt holds the diff that the caller gives, and a repair stands without one", async () => {
  const kept = await repairWith("", {}, {}, { diffOfRepair: async () => "+fixed\n" });
  const lost = await repairWith("", {}, {}, { diffOfRepair: () => Promise.reject(new Error("no git")) });

  expect(readFileSync(kept.attempts[0].diffPath, "utf8")).toBe("+fixed\n");
  expect(lost).toMatchObject({ status: "repaired", attempts: [{ diffError: "no git" }] });
});

test("gates and repairs that start from a git hook leave its repository alone", async () => {
  const repo = tmpRepo({ a: "a\n" });
  vi.stubEnv("GIT_DIR", repo.path(".git"));
  const result = await runRepairLoop({
    cwd: tmpWorkspace(),
    gate: "git init -q; test -d b/.git",
    repair: "git init -q b",
  });
  expect([result.status, repo.git("config", "core.bare")]).toEqual(["repaired", "false\n"]);
});

test("a suppression is reported also in a protected file that the gate writes", async () => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { "test/old.test.js": "it.skip('old', old);\n", "test/formatted.test.js": "a();\n" });
  const gate = "touch test/formatted.test.js test/made.js; sh format && test -e fixed";
  const repair = async ({ prompt }) => {
    if (prompt.includes("attempt 2 of")) return writeFiles(cwd, { fixed: "" });
    writeFiles(cwd, {
      "test/made.js": "// @ts-nocheck\n",
      format: "sed -i 's/^a/it.only/' test/formatted.*",
    });
  };

  const result = await runRepairLoop({ cwd, gate, repair, protect: ["test"] });

  expect(result.status).toBe("repaired");
  expect(result.suppressions?.map(({ path }) => path)).toEqual(["test/formatted.test.js", "test/made.js"]);
});

test("deleting a checker's table is tampering, even if the table does not parse", async () => {
  const files = { "pyproject.toml": `${PYPROJECT}files = ["src"\n` };
  const result = await repairWith("mypy", files, { "pyproject.toml": PYPROJECT.split("[tool")[0] });
  expect(result).toMatchObject({ status: "tampered", paths: ["pyproject.toml"] });
});

test.each(["\r\n", "\r"])("a suppression has its line number where lines end in %j", async (ending) => {
  const { suppressions } = await repairWith("", {}, { "a.py": ["a = 1", "b = c  # noqa", ""].join(ending) });
  expect(suppressions).toEqual([{ path: "a.py", line: 2, text: "b = c  # noqa" }]);
});
