import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PARTS, QUICK_COMMANDS } from "../src/start/bundles.js";
import { codeCachePath, compile, STAMP_LENGTH } from "../src/start/code-cache.js";

// Reading bytecode costs by its size, and most functions are never called by a hook. So the build plays a typical
// turn, and keeps the bytecode of just the functions that this called. V8 compiles any other when it is needed.

const PRELOAD = `
const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const path = JSON.parse(process.env.BYTECODE)[require("node:path").basename(options.filename)];
    process.on("exit", () => require("node:fs").writeFileSync(path, this.createCachedData()));
  }
};`;

const READS = `cd . && git status --short | head -5; ls -la; cat a "a" 2>/dev/null || grep -rn 'x' .; git log -1; git diff; wc -l *; sed -n 1,4p a; find . -name '*.ts'`;
const WRITES = ["sed -i s/a/b/ a > log && npm test", "./generate"];

/** Makes a bundle of each quick command and part in `dist/`, and writes V8's bytecode beside it. */
export async function writeBytecode(): Promise<void> {
  const paths = Object.fromEntries(
    [...QUICK_COMMANDS, ...PARTS].map((name) => [`${name}.bundle`, wrap(name)]),
  );
  const home = mkdtempSync(join(tmpdir(), "handrail-build-"));
  try {
    playTurn(home, paths);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Replaces esbuild's module with a stamped bundle. Returns the path of its bytecode, which so far holds the top level. */
function wrap(name: string): string {
  const [module, path] = [resolve(`dist/${name}.cjs`), resolve(`dist/${name}.bundle`)];
  const built = readFileSync(module, "utf8");
  rmSync(module);
  const source = `(function (module, require) {${built}\n})// ${createHash("sha256").update(built).digest("hex").slice(0, STAMP_LENGTH)}`;
  writeFileSync(path, source);
  writeFileSync(codeCachePath(path, source), compile(path, source).createCachedData());
  return codeCachePath(path, source);
}

function playTurn(home: string, paths: Record<string, string>): void {
  const cwd = join(home, "checkout");
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, BYTECODE: JSON.stringify(paths) };
  // A step that fails only leaves the command slower to start.
  const run = (file: string, args: string[], input = "") =>
    spawnSync(file, args, { cwd, env, input, timeout: 60_000 });
  const handrail = (args: string[], input?: string) =>
    run(process.execPath, ["-r", join(home, "preload.cjs"), resolve("bin/handrail.js"), ...args], input);
  const hook = (hook_event_name: string, fields?: object) =>
    handrail(
      ["hook", "claude", "--protect", cwd],
      JSON.stringify({ hook_event_name, session_id: "s", tool_use_id: "t", cwd, ...fields }),
    );
  const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });

  mkdirSync(cwd);
  writeFileSync(join(home, "preload.cjs"), PRELOAD);
  writeFileSync(join(cwd, "package.json"), '{ "scripts": { "test": "vitest run" } }');
  run("git", ["init"]);
  run("git", ["add", "."]);
  run("git", ["-c", "user.name=Build", "-c", "user.email=build@example.invalid", "commit", "-m", "Start"]);
  for (const call of [{ tool_name: "Write", tool_input: { file_path: "a" } }, ...WRITES.map(bash)]) {
    hook("PreToolUse", call);
    writeFileSync(join(cwd, "a"), `${JSON.stringify(call)}\n`);
    hook("PostToolUse", call);
  }
  for (const command of [READS, "git reset --hard"]) hook("PreToolUse", bash(command));
  hook("PostToolUse", bash(READS));
  hook("Stop");
  hook("UserPromptSubmit", { prompt: "Go on" });
  handrail(["check", "git reset --hard"]);
  writeFileSync(join(cwd, "a"), "saved");
  handrail(["saved", "a"]);
}
