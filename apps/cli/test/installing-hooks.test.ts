import { cpSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Repo, runProgram, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, handrail } from "./handrail.js";

const CLAUDE = ".claude/settings.local.json";
const folder = () => new Repo(tmpWorkspace());

test.each([
  ["claude", CLAUDE, "PreToolUse", 60, /new Claude Code session/],
  ["codex", ".codex/hooks.json", "PreToolUse", 60, /trust/],
  ["gemini", ".gemini/settings.json", "BeforeTool", 60_000, /untrusted/],
  ["cursor", ".cursor/hooks.json", "beforeShellExecution", 60, /Restart Cursor/],
])(
  "%s: installed once however often asked, and gone without a trace",
  async (host, file, event, timeout, next) => {
    const project = folder();

    expect(await handrail(project.dir, ["install", host])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(next),
    });
    const installed = project.read(file);
    const handler = { command: expect.stringContaining(`hook ${host}`), timeout };
    expect(JSON.parse(installed)).toMatchObject(
      host === "cursor"
        ? { version: 1, hooks: { [event]: [handler] } }
        : { hooks: { [event]: [{ matcher: expect.any(String), hooks: [{ type: "command", ...handler }] }] } },
    );
    expect(installed).toBe(`${JSON.stringify(JSON.parse(installed), null, 2)}\n`);

    expect((await handrail(project.dir, ["install", host])).stdout).toContain("already");
    expect(project.read(file)).toBe(installed);

    await handrail(project.dir, ["uninstall", host]);
    expect(readdirSync(project.dir)).toEqual([]);
  },
);

const COMMENTED = `// Mine\r\n{\r\n\t"model":   "é", // why\r\n\t"hooks": {\r\n\t\t"Stop": [{"hooks": []}] /* end */\r\n\t}\r\n}`;

test.each([
  ["comments, tabs and CRLF", Buffer.from(COMMENTED)],
  ["a byte order mark", Buffer.from(`\ufeff${COMMENTED}`)],
  ["UTF-16", Buffer.from(`\ufeff${COMMENTED}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${COMMENTED}`, "utf16le").swap16()],
  [
    "a stray byte among UTF-8",
    Buffer.concat([Buffer.from("// é "), Buffer.from([0xff, 0x0a]), Buffer.from(COMMENTED)]),
  ],
  ["Latin-1", Buffer.from(COMMENTED, "latin1")],
  ["no content", Buffer.from("")],
  ["only a comment", Buffer.from("// later")],
  ["an empty object", Buffer.from("{}")],
  ["empty lists of its own", Buffer.from('{ "hooks": { "Stop": [] } }\n')],
])("a file with %s comes back byte for byte, also after a second install", async (_, bytes) => {
  const project = folder();
  project.write({ [CLAUDE]: bytes });

  expect(await handrail(project.dir, ["install", "claude"])).toMatchObject({ exitCode: 0 });
  expect(readFileSync(project.path(CLAUDE)).length).toBeGreaterThan(bytes.length);
  await handrail(project.dir, ["install", "claude", "--protect", "."]);
  await handrail(project.dir, ["uninstall", "claude"]);

  expect(readFileSync(project.path(CLAUDE))).toEqual(bytes);
});

test("added lines follow the file's indent and line ends", async () => {
  const project = folder();
  project.write({ [CLAUDE]: COMMENTED });

  await handrail(project.dir, ["install", "claude"]);

  expect(project.read(CLAUDE)).toContain('\r\n\t\t"PreToolUse": [\r\n\t\t\t{\r\n');
  expect(project.read(CLAUDE)).not.toMatch(/[^\r]\n/);
});

test("uninstall keeps what the user added since, in our own group too", async () => {
  const project = folder();
  await handrail(project.dir, ["install", "claude"]);
  const settings = JSON.parse(project.read(CLAUDE));
  const theirs = { type: "command", command: "lint && handrail hook claude" };
  settings.hooks.Stop[0].hooks.push(theirs);
  project.write({ [CLAUDE]: JSON.stringify({ ...settings, model: "x" }, null, 4) });

  await handrail(project.dir, ["uninstall", "claude"]);

  expect(project.read(CLAUDE)).toBe(
    JSON.stringify({ hooks: { Stop: [{ hooks: [theirs] }] }, model: "x" }, null, 4),
  );
});

test.each([
  ['{\n"a": 1\n"b": 2}', /comma expected on line 3/],
  ["[]", /needs an object for its top level/],
  ['{"hooks": []}', /needs an object for "hooks"/],
  ['{"hooks": {"Stop": {}}}', /needs an array for "hooks.Stop"/],
])("%j is refused and left alone", async (text, reason) => {
  const project = folder();
  project.write({ [CLAUDE]: text });

  const { exitCode, stderr } = await handrail(project.dir, ["install", "claude"]);

  expect([exitCode, project.read(CLAUDE)]).toEqual([1, text]);
  expect(stderr).toMatch(reason);
  expect(stderr).toContain(project.path(CLAUDE));
});

test("--dry-run shows the result and writes nothing", async () => {
  const project = folder();

  expect((await handrail(project.dir, ["install", "codex", "--dry-run"])).stdout).toContain('"PreToolUse"');
  expect(readdirSync(project.dir)).toEqual([]);

  await handrail(project.dir, ["install", "codex"]);
  expect((await handrail(project.dir, ["uninstall", "codex", "--dry-run"])).stdout).toContain("Would remove");
  expect(project.exists(".codex/hooks.json")).toBe(true);
});

test("--global edits the home folder's settings through their symlink, and keeps their mode", async () => {
  const home = folder();
  home.write({ ".claude/other": "" });
  writeFileSync(home.path("dotfile"), '{"a": 1}', { mode: 0o600 });
  symlinkSync("../dotfile", home.path(".claude/settings.json"));

  await handrail(tmpWorkspace(), ["install", "claude", "--global"], { env: { HOME: home.dir } });

  expect(lstatSync(home.path(".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(home.read("dotfile")).toContain("hook claude");
  expect(statSync(home.path("dotfile")).mode & 0o777).toBe(0o600);
});

test("the installed command works from folders whose names mean something to a shell", async () => {
  const odd = join(tmpWorkspace(), `it's "$HOME" & \`é\``);
  for (const part of ["bin", "dist", "package.json"]) {
    cpSync(join(dirname(BIN), "..", part), join(odd, part), { recursive: true });
  }
  const repo = new Repo(join(odd, "repo"));
  cpSync(tmpRepo({ a: "" }).dir, repo.dir, { recursive: true });
  const install = [join(odd, "bin/handrail.js"), "install", "gemini", "--protect", "."];
  await runProgram(process.execPath, install, { cwd: repo.dir });
  const { command } = JSON.parse(repo.read(".gemini/settings.json")).hooks.BeforeTool[0].hooks[0];
  const tool = { tool_name: "run_shell_command", tool_input: { command: "git reset --hard" } };
  const input = JSON.stringify({ hook_event_name: "BeforeTool", session_id: "s", cwd: repo.dir, ...tool });

  expect((await runProgram("sh", ["-c", command], { input })).stdout).toContain('"deny"');
  expect((await runProgram("sh", ["-c", `/no/node${command}`], { input })).exitCode, "must not deny").toBe(1);

  await handrail(repo.dir, ["uninstall", "gemini"]);
  expect(repo.exists(".gemini")).toBe(false);
});

test.each([
  [1, 0, "{ }"],
  [2, 1, expect.stringContaining("hook claude")],
])("an original kept in format %i gives exit code %i", async (version, exitCode, settings) => {
  const [project, state] = [folder(), tmpWorkspace()];
  const options = { env: { XDG_STATE_HOME: state } };
  project.write({ [CLAUDE]: "{}" });
  await handrail(project.dir, ["install", "claude"], options);
  const kept = join(state, "handrail/cli/installs");
  writeFiles(kept, { [readdirSync(kept)[0] ?? ""]: `{"version":${version},"stripped":null,"text":"{ }"}` });

  expect(await handrail(project.dir, ["uninstall", "claude"], options)).toMatchObject({ exitCode });
  expect(project.read(CLAUDE)).toEqual(settings);
});

test("uninstall leaves the person's own empty folder", async () => {
  const folder = new Repo(tmpWorkspace());

  for (const verb of ["install", "uninstall"])
    await handrail(folder.dir, [verb, "claude", "--file", "s.json"]);

  expect([folder.exists("."), folder.exists("s.json")]).toEqual([true, false]);
});
