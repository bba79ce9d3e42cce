import assert from "node:assert/strict";
import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "@handrail/durable-file";
import { runProcess } from "@handrail/process-tree";
import { writeFiles } from "@handrail/testkit";
import { handrail } from "./command-line.js";
import { assertStatus, checkout, folder, guardOf, HANDRAIL, NODE, node, type Scenarios } from "./scene.js";

/** libuv's flag for opening a file that nobody else may then open, as Excel does. */
const EXCLUSIVE = 0x10000000;

async function assertCursorIsRefused(mark: string, spell = (root: string) => root): Promise<void> {
  const cwd = checkout().dir;
  const event = { hook_event_name: "beforeShellExecution", conversation_id: "c", cwd: "" };
  const input =
    mark + JSON.stringify({ ...event, command: "git reset --hard", workspace_roots: [spell(cwd)] });
  assert.match(await node([HANDRAIL, "hook", "cursor", "--protect", cwd], { cwd, input }), /"deny"/);
}

/** For Windows. */
export const windows: Scenarios = {
  async "a .cmd shim on PATH gets its arguments, ahead of the project's own"() {
    const [tools, cwd] = [folder(), folder()];
    writeFiles(tools, {
      "x.js": "console.log(JSON.stringify(process.argv.slice(2)))",
      "tool.cmd": '@node "%~dp0x.js" %*\r\n',
    });
    writeFiles(cwd, { "tool.cmd": "@exit 3\r\n" });
    const env = { PATH: `${tools};${join(NODE, "..")}` };
    const { stdout, stderr } = await runProcess("tool", ["a b", "c"], { cwd, env });
    assert.equal(stdout.trim(), '["a b","c"]', stderr);
  },
  async "a lock folder that a kill left empty is free at once"() {
    const dir = folder();
    mkdirSync(join(dir, "f.lock"), 0o1700);
    assert.equal(await withLock(join(dir, "f"), () => "taken", { timeoutMs: 0 }), "taken");
  },
  async "a step runs beside a file that another program has locked"() {
    const repo = checkout();
    repo.write({ "book.xlsx": "mine" });
    const guard = guardOf(repo);
    const locked = openSync(repo.path("book.xlsx"), constants.O_RDWR | EXCLUSIVE);
    await guard.track(() => repo.write({ "b.txt": "agent\n" })).finally(() => closeSync(locked));
    assert.deepEqual((await guard.changes()).paths, ["b.txt"]);
  },
  async "an edit at a path of over 260 characters is undone"() {
    const repo = checkout();
    const path = `${"a".repeat(150)}/${"b".repeat(150)}/f.txt`;
    repo.write({ [path]: "mine\n" });
    const guard = guardOf(repo);
    await guard.track(() => repo.write({ [path]: "mine\nagent\n" }), { paths: [path] });
    assertStatus(await guard.undo(), "done");
    assert.equal(repo.read(path), "mine\n");
  },
  "Cursor's payload is read": () => assertCursorIsRefused(""),
  "Cursor's payload is read after a byte order mark": () => assertCursorIsRefused("\ufeff"),
  "Cursor's payload is read after two": () => assertCursorIsRefused("\ufeff\ufeff"),
  "Cursor's payload is read with a root such as /c:/": () =>
    assertCursorIsRefused(
      "",
      (root) => `/${root.charAt(0).toLowerCase()}${root.slice(1).replaceAll("\\", "/")}`,
    ),
  async "Gemini's hook does not begin with a quote, which PowerShell would take for text"() {
    const repo = checkout();
    await handrail(repo.dir, "install", "gemini");
    assert.match(
      JSON.parse(repo.read(".gemini/settings.json")).hooks.BeforeTool[0].hooks[0].command,
      /^[^"']/,
    );
  },
};
